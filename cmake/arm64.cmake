# A toolchain file for Linux on arm64: clang 22, and the libraries in the folder EVLOG_SYSROOT,
# which scripts/roots/make-sysroot makes. The programs run under qemu-user.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triple aarch64-linux-gnu)

if(NOT IS_DIRECTORY "${EVLOG_SYSROOT}")
  message(FATAL_ERROR "Set EVLOG_SYSROOT to a folder from scripts/roots/make-sysroot.")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EVLOG_SYSROOT)
set(CMAKE_SYSROOT ${EVLOG_SYSROOT})
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${EVLOG_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${EVLOG_SYSROOT}/usr/lib/${triple}/pkgconfig:${EVLOG_SYSROOT}/usr/share/pkgconfig)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_LINKER_TYPE LLD)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${EVLOG_SYSROOT})

# CPack's .deb and tarball, which hold what Install.cmake installs.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME evlog-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The evlog authors <evlog@example.invalid>" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION
"evlog reads the eventlog that a Haskell program writes with +RTS -l, and says
what to change. It has a timeline in the browser, takes the commands of
ghc-events, reads heap and time profiles, and edits and exports logs.

The C libraries that read and write the format are included, with headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES /\\.git /build/ /node_modules)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION haskell)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The program loads this one only when it starts a server, so it cannot be found like the others.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libmicrohttpd12)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libarchive-dev, xdg-utils")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
file(CONFIGURE OUTPUT ${staged}/triggers CONTENT "activate-noawait ldconfig\n")
file(CONFIGURE OUTPUT ${staged}/shlibs CONTENT
  "libevlog 0 evlog (>= ${PROJECT_VERSION})\nlibevlog-writer 0 evlog (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${staged}/triggers ${staged}/shlibs)

include(CPack)

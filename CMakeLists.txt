# This comes first so that an old CMake says so in one line.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "evlog needs CMake 4.4 or later; this is ${CMAKE_VERSION}.")
endif()
cmake_minimum_required(VERSION 4.4)
project(evlog VERSION 0.1.0 DESCRIPTION "Reads GHC eventlogs, and says why a program is slow" LANGUAGES C)

include(cmake/Compiler.cmake)
include(GNUInstallDirs)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(microhttpd REQUIRED libmicrohttpd)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(xxhash REQUIRED libxxhash)

# Every C file in these folders of src/.
function(sources_in result)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# NAME_objects from these folders of src/, and the libraries NAME_static and NAME_shared.
function(add_libraries name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;NEEDS")
  sources_in(sources ${arg_FOLDERS})
  add_library(${name}_objects OBJECT ${sources})
  set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name}_objects PUBLIC include PRIVATE src)
  # The static library must link with any compiler, so it has machine code beside the LTO form.
  target_compile_options(${name}_objects PRIVATE $<$<BOOL:${CMAKE_INTERPROCEDURAL_OPTIMIZATION}>:-ffat-lto-objects>)

  add_library(${name}_static STATIC)
  add_library(${name}_shared SHARED)
  string(REPLACE _ - file_name ${name})
  foreach(library ${name}_static ${name}_shared)
    target_link_libraries(${library} PRIVATE $<BUILD_LOCAL_INTERFACE:${name}_objects> ${arg_NEEDS})
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ${file_name})
  endforeach()
  set_target_properties(${name}_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endfunction()

# libevlog, the reader.
add_libraries(evlog FOLDERS base schema input read
  NEEDS $<BUILD_LOCAL_INTERFACE:PkgConfig::archive> $<INSTALL_INTERFACE:archive> Threads::Threads)
target_compile_definitions(evlog_objects PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_include_directories(evlog_objects SYSTEM PRIVATE ${archive_INCLUDE_DIRS})

# libevlog-writer, for runtimes.
set(writer_folders base schema write)
add_libraries(evlog_writer FOLDERS ${writer_folders} NEEDS Threads::Threads)
# The probes' notes name static variables, which link-time optimisation would rename.
set_source_files_properties(src/write/probes.c PROPERTIES COMPILE_OPTIONS -fno-lto)

# The program, and all of it but the command line as a library for the tests.
sources_in(core_sources support model log analysis render select validate edit export sql http live viewer demo)
add_library(evlog_core STATIC ${core_sources})
target_include_directories(evlog_core PUBLIC include src)
target_include_directories(evlog_core SYSTEM PRIVATE ${microhttpd_INCLUDE_DIRS})
target_link_libraries(evlog_core PUBLIC PkgConfig::glib m
  PRIVATE evlog_objects evlog_writer_static ${CMAKE_DL_LIBS} PkgConfig::pcre2 Threads::Threads)
# The shared libarchive loads libxml2 and ICU, which takes longer than reading a small log does.
target_link_libraries(evlog_core PRIVATE libarchive.a z lzma zstd bz2 acl)
include(cmake/Page.cmake)

include(cmake/Exports.cmake)

sources_in(cli_sources cli)
add_executable(evlog ${cli_sources})
target_link_libraries(evlog PRIVATE evlog_core)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

option(EVLOG_TESTS "Build the tests, the examples and the benchmark's helpers" OFF)
if(EVLOG_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()

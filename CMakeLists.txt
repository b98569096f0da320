# This comes first so that an old CMake says so in one line.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "evlog needs CMake 4.4 or later; this is ${CMAKE_VERSION}.")
endif()
cmake_minimum_required(VERSION 4.4)
project(evlog VERSION 0.1.0 DESCRIPTION "Reads GHC eventlogs" LANGUAGES C)

include(cmake/Compiler.cmake)
include(GNUInstallDirs)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)

# Every C file in these folders of src/.
function(sources_in result)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# libevlog, the reader.
sources_in(reader_sources base schema input read)
add_library(evlog_objects OBJECT ${reader_sources})
set_target_properties(evlog_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(evlog_objects PUBLIC include PRIVATE src)
target_compile_definitions(evlog_objects PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_include_directories(evlog_objects SYSTEM PRIVATE ${archive_INCLUDE_DIRS})
# The static library must link with any compiler, so it has machine code beside the LTO form.
target_compile_options(evlog_objects PRIVATE $<$<BOOL:${CMAKE_INTERPROCEDURAL_OPTIMIZATION}>:-ffat-lto-objects>)

add_library(evlog_static STATIC)
add_library(evlog_shared SHARED)
foreach(library evlog_static evlog_shared)
  target_link_libraries(${library} PRIVATE evlog_objects PkgConfig::archive Threads::Threads)
  target_include_directories(${library} PUBLIC include)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME evlog)
endforeach()
set_target_properties(evlog_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

# The program, and all of it but the command line as a library for the tests.
sources_in(core_sources support model log analysis render select)
add_library(evlog_core STATIC ${core_sources})
target_include_directories(evlog_core PUBLIC include src)
target_link_libraries(evlog_core PUBLIC PkgConfig::glib m PRIVATE evlog_objects PkgConfig::pcre2 Threads::Threads)
# The shared libarchive loads libxml2 and ICU, which takes longer than reading a small log does.
target_link_libraries(evlog_core PRIVATE libarchive.a z lzma zstd bz2 acl)

sources_in(cli_sources cli)
add_executable(evlog ${cli_sources})
target_link_libraries(evlog PRIVATE evlog_core)

option(EVLOG_TESTS "Build the tests, the examples and the benchmark's helpers" OFF)
if(EVLOG_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()

# Which compilers are accepted, and the flags of every target.

if(NOT ((CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
     OR (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
  message(FATAL_ERROR "evlog needs GCC 16 or clang 22, or later; "
    "this is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. Set CC to one of them.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_compile_definitions(_GNU_SOURCE)
# Tables leave out members that are zero, so that one warning of -Wextra is off.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wno-missing-field-initializers)

# Loading two fields that were just stored one by one, as a vector, stalls the hot loops.
add_compile_options(-fno-tree-slp-vectorize -fno-plt)

set(EVLOG_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
if(EVLOG_SANITIZE)
  add_compile_options(-fsanitize=${EVLOG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${EVLOG_SANITIZE})
endif()

# libFuzzer's edge counters cost little. Its other probes are calls, which would slow every test.
option(EVLOG_FUZZ "Build the fuzz targets, which takes clang and EVLOG_SANITIZE" OFF)
if(EVLOG_FUZZ)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-fsanitize-coverage=inline-8bit-counters,pc-table>)
endif()

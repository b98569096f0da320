pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS unit/support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC evlog_core evlog_writer_static PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  cmake_path(GET source STEM name)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test_${name})
endforeach()

add_executable(repost tools/repost.c)
target_link_libraries(repost PRIVATE evlog_static evlog_writer_static)

# It is preloaded into the program, beneath any sanitizer.
add_library(faults MODULE tools/faults.c)
set_target_properties(faults PROPERTIES COMPILE_OPTIONS -Wall LINK_OPTIONS "")

# ThreadSanitizer cannot share a program with the other sanitizers, so it gets a writer of its own.
if(NOT EVLOG_SANITIZE)
  sources_in(writer_sources ${writer_folders})
  add_executable(test_writer_races unit/writer_threads.c ${writer_sources})
  set_target_properties(test_writer_races PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(test_writer_races PRIVATE ../src)
  target_compile_options(test_writer_races PRIVATE -fsanitize=thread -g)
  target_link_options(test_writer_races PRIVATE -fsanitize=thread)
  target_link_libraries(test_writer_races PRIVATE evlog_shared Threads::Threads)
  add_test(NAME writer_races COMMAND test_writer_races)
endif()

# The public headers as C++23, against the shared libraries.
enable_language(CXX)
function(add_cplusplus_test name library)
  add_executable(test_${name} unit/${name}.cpp)
  target_compile_features(test_${name} PRIVATE cxx_std_23)
  target_compile_options(test_${name} PRIVATE -Wpedantic)
  set_target_properties(test_${name} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  target_link_libraries(test_${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND test_${name} ${ARGN})
endfunction()
add_cplusplus_test(cplusplus evlog_shared ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/awkward/plain.eventlog)
add_cplusplus_test(cplusplus_writer evlog_writer_shared)

if(EVLOG_FUZZ)
  add_subdirectory(fuzz)
endif()

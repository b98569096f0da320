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

# The public header as C++23, against the shared library.
enable_language(CXX)
add_executable(test_cplusplus unit/cplusplus.cpp)
target_compile_features(test_cplusplus PRIVATE cxx_std_23)
target_compile_options(test_cplusplus PRIVATE -Wpedantic)
set_target_properties(test_cplusplus PROPERTIES CXX_SCAN_FOR_MODULES OFF)
target_link_libraries(test_cplusplus PRIVATE evlog_shared)
add_test(NAME cplusplus COMMAND test_cplusplus ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/awkward/plain.eventlog)

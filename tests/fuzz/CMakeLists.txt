# The targets run the program's commands, so they take all of its objects but main().
file(GLOB harness_sources CONFIGURE_DEPENDS support/*.c)
add_library(fuzz_harness OBJECT ${harness_sources})
target_include_directories(fuzz_harness PUBLIC support)
target_compile_definitions(fuzz_harness PUBLIC FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_link_libraries(fuzz_harness PUBLIC evlog_core)
target_link_options(fuzz_harness PUBLIC -fsanitize=fuzzer LINKER:--wrap=exit)
add_custom_target(fuzzers)

function(add_fuzz_target name seconds)
  add_executable(fuzz_${name} ${name}.c ${ARGN} "$<FILTER:$<TARGET_OBJECTS:evlog>,EXCLUDE,/main\\.c\\.o$>")
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  add_dependencies(fuzzers fuzz_${name})
  add_test(NAME fuzz_${name}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz --check $<TARGET_FILE:fuzz_${name}> ${seconds})
endfunction()

add_fuzz_target(log 150 log_mutator.c)
add_fuzz_target(hp 1000)
add_fuzz_target(spans 200)
add_fuzz_target(arguments 500)
add_fuzz_target(http 1000)

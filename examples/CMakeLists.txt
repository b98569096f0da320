# These also build by themselves, against an installed evlog.
cmake_minimum_required(VERSION 4.4)
project(evlog_examples LANGUAGES C)
if(PROJECT_IS_TOP_LEVEL)
  find_package(evlog 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)

if(NOT BUILD_SHARED_LIBS)
  set(kind _static)
endif()

add_executable(count_stops count_stops.c)
target_link_libraries(count_stops PRIVATE evlog::reader${kind})

add_executable(scheduler scheduler.c)
target_link_libraries(scheduler PRIVATE evlog::writer${kind} Threads::Threads)

# The same program with tracing compiled out, and so with the headers but not the library.
add_executable(scheduler_untraced scheduler.c)
target_compile_definitions(scheduler_untraced PRIVATE EVL_NO_TRACING)
target_link_libraries(scheduler_untraced PRIVATE $<COMPILE_ONLY:evlog::writer> Threads::Threads)

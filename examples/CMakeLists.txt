add_executable(count_stops count_stops.c)
target_link_libraries(count_stops PRIVATE evlog_static)

add_executable(scheduler scheduler.c)
target_link_libraries(scheduler PRIVATE evlog_writer_static Threads::Threads)

# The same program with tracing compiled out, and so without the library.
add_executable(scheduler_untraced scheduler.c)
target_compile_definitions(scheduler_untraced PRIVATE EVL_NO_TRACING)
target_include_directories(scheduler_untraced PRIVATE ../include)
target_link_libraries(scheduler_untraced PRIVATE Threads::Threads)

add_executable(count_stops count_stops.c)
target_link_libraries(count_stops PRIVATE evlog_static)

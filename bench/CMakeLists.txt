add_executable(floor floor.c)

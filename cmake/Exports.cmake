# What `export` and `sql` add to evlog_core.

pkg_check_modules(protobuf REQUIRED libprotobuf-c)
pkg_check_modules(sqlite REQUIRED sqlite3>=3.38)
find_program(PROTOC_C protoc-c REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
# This runs when CMake does, so that clang-tidy finds the header before anything is built.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/export/pprof.proto)
if(${PROJECT_SOURCE_DIR}/src/export/pprof.proto IS_NEWER_THAN ${generated}/pprof.pb-c.c)
  execute_process(COMMAND ${PROTOC_C} --c_out=${generated} pprof.proto
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/src/export COMMAND_ERROR_IS_FATAL ANY)
endif()
target_sources(evlog_core PRIVATE ${generated}/pprof.pb-c.c)
target_include_directories(evlog_core SYSTEM PRIVATE ${generated})

# Static, so that the other commands do not wait for two more libraries to load.
target_link_libraries(evlog_core PRIVATE libsqlite3.a libprotobuf-c.a)

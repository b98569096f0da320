# Each C file here is a program, and may use the writer.
file(GLOB helpers CONFIGURE_DEPENDS *.c)
foreach(source ${helpers})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE evlog_writer_static Threads::Threads m)
endforeach()

pkg_check_modules(lttng QUIET IMPORTED_TARGET lttng-ust)
if(lttng_FOUND)
  add_executable(lttng_post EXCLUDE_FROM_ALL peers/lttng_post.c)
  target_include_directories(lttng_post PRIVATE peers)
  target_link_libraries(lttng_post PRIVATE evlog_writer_static PkgConfig::lttng ${CMAKE_DL_LIBS})
endif()

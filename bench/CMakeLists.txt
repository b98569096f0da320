# Each C file here is a program, and may use the writer.
file(GLOB helpers CONFIGURE_DEPENDS *.c)
foreach(source ${helpers})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE evlog_writer_static Threads::Threads m)
endforeach()

# What `cmake --install` gives. No installed file names the prefix, so the whole tree can be moved.

include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/staged)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/evlog)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# The libraries of add_libraries(NAME), as evlog::EXPORTED, evlog::EXPORTED_static and a .pc file.
function(install_libraries name exported)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "DESCRIPTION;STATIC_NEEDS" "")
  set_target_properties(${name}_shared PROPERTIES EXPORT_NAME ${exported})
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${exported}_static)
  add_library(evlog::${exported} ALIAS ${name}_shared)
  add_library(evlog::${exported}_static ALIAS ${name}_static)
  foreach(library ${name}_shared ${name}_static)
    target_compile_features(${library} INTERFACE $<INSTALL_INTERFACE:c_std_23> $<INSTALL_INTERFACE:cxx_std_23>)
  endforeach()
  install(TARGETS ${name}_shared ${name}_static EXPORT evlog INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  # A GCC of another version would try to read the LTO form, and fail.
  get_target_property(file_name ${name}_shared OUTPUT_NAME)
  install(CODE "
    cmake_path(ABSOLUTE_PATH library_folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\" OUTPUT_VARIABLE folder)
    execute_process(COMMAND \"${CMAKE_OBJCOPY}\" -R .gnu.lto_* -R .gnu.debuglto_* -R .llvm.lto
      \"\$ENV{DESTDIR}\${folder}/lib${file_name}.a\" COMMAND_ERROR_IS_FATAL ANY)")

  configure_file(cmake/library.pc.in ${staged}/${file_name}.pc @ONLY)
  install(FILES ${staged}/${file_name}.pc DESTINATION ${pkgconfig_folder})
endfunction()

install(TARGETS evlog)

install(CODE "set(library_folder \"${CMAKE_INSTALL_LIBDIR}\")")
install_libraries(evlog reader DESCRIPTION "Reads GHC eventlogs" STATIC_NEEDS "-larchive -pthread")
install_libraries(evlog_writer writer DESCRIPTION "Writes GHC eventlogs" STATIC_NEEDS -pthread)
install(DIRECTORY include/evlog TYPE INCLUDE)

install(EXPORT evlog NAMESPACE evlog:: FILE evlog-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${staged}/evlog-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/evlog-config.cmake ${staged}/evlog-config-version.cmake DESTINATION ${package_folder})

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES completions/evlog.bash DESTINATION ${data}/bash-completion/completions RENAME evlog)
install(FILES completions/evlog.zsh DESTINATION ${data}/zsh/site-functions RENAME _evlog)
install(FILES completions/evlog.fish DESTINATION ${data}/fish/vendor_completions.d)

# The program writes its own man pages, so a cross-build has them only if it has an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_custom_command(OUTPUT ${staged}/man1/evlog.1
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${staged}/man1
    COMMAND ${CMAKE_COMMAND} -E make_directory ${staged}/man1
    COMMAND evlog --man-pages ${staged}/man1
    DEPENDS evlog
    COMMENT "Writing the man pages" VERBATIM)
  add_custom_target(man_pages ALL DEPENDS ${staged}/man1/evlog.1)
  install(DIRECTORY ${staged}/man1 TYPE MAN)
endif()

# Other people's code inside the program: the static libraries, and headers that hold code.
get_target_property(embedded evlog_core LINK_LIBRARIES)
list(FILTER embedded INCLUDE REGEX "\\.a$")
add_custom_command(OUTPUT ${staged}/copyright
  COMMAND ${NODE} scripts/write-copyright.ts ${staged}/copyright ${embedded} xxhash.h sys/sdt.h
  DEPENDS scripts/write-copyright.ts LICENSE ${page_files}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Gathering the licences" VERBATIM)
add_custom_target(copyright ALL DEPENDS ${staged}/copyright)
add_dependencies(copyright page)
install(FILES README.md CHANGELOG.md LICENSE ${staged}/copyright TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

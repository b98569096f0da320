# CPack runs this on the installed files, to put those of a .deb as Debian wants them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
# Debian's zsh looks in site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/evlog/CHANGELOG.md ${share}/doc/evlog/changelog)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip --best --no-name ${pages} ${share}/doc/evlog/changelog COMMAND_ERROR_IS_FATAL ANY)

# The viewer's page: npm's libraries and web/ become one script and one style sheet, which are embedded.

find_program(NPM npm REQUIRED)
find_program(NODE node REQUIRED)

set(page_folder ${PROJECT_BINARY_DIR}/page)
set(page_files ${page_folder}/main.js ${page_folder}/main.css)
set(npm_stamp ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)

# Every build folder shares node_modules, so this goes by the files' times and not by its own record.
if(NOT EXISTS ${npm_stamp} OR NOT ${npm_stamp} IS_NEWER_THAN ${PROJECT_SOURCE_DIR}/package-lock.json)
  execute_process(COMMAND ${NPM} ci --no-audit --no-fund --ignore-scripts
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package-lock.json)

add_custom_command(OUTPUT ${page_files}
  COMMAND ${NODE} scripts/build-page.ts ${page_folder}
  DEPENDS ${page_sources} scripts/build-page.ts package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Building the page")
add_custom_target(page DEPENDS ${page_files})
add_dependencies(evlog_core page)
set_source_files_properties(src/viewer/page.c PROPERTIES
  COMPILE_OPTIONS --embed-dir=${page_folder}
  OBJECT_DEPENDS "${page_files}")

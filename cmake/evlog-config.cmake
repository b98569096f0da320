# find_package(evlog) gives evlog::reader and evlog::writer, and both with _static after the name.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/evlog-targets.cmake)

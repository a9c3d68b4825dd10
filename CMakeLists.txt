cmake_minimum_required(VERSION 3.22)
project(lobatto VERSION 0.1.0 DESCRIPTION "Matrix-free high-order finite elements" LANGUAGES C CXX)

option(LOBATTO_TESTS "Build the tests" OFF)
option(LOBATTO_WERROR "Treat compiler warnings as errors" OFF)
# A compiler cache gains more from small units that rarely change.
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" without_compiler_cache)
option(LOBATTO_UNITY "Compile the sources of each folder as one unit" ${without_compiler_cache})

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Modules.cmake)

foreach(module base basis mesh space backends operators solvers io expression input model results estimate analysis physics run bench cluster)
  add_subdirectory(src/${module})
endforeach()
add_subdirectory(app)
include(cmake/Install.cmake)

if(LOBATTO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

cmake_minimum_required(VERSION 3.25)
# C is for finding MPI, which the benchmarks' hypre needs.
project(porograph VERSION 0.1.0 LANGUAGES C CXX)

option(POROGRAPH_TESTS "Build the tests" OFF)
option(POROGRAPH_BENCHMARKS "Build the benchmarks and their peers" OFF)
option(POROGRAPH_PYTHON "Build the Python module" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/modules.cmake)

# A folder includes only those before it; the build fails otherwise.
porograph_layers(
  core
  numerics/graph numerics/certificate numerics/solver
  model
  physics
  deck
  transport wells engine
  results
  report
  connectivity forecast ensemble
  learning/nn learning/networks learning/generate learning/train learning/audit learning/study)
add_subdirectory(cli)

if(POROGRAPH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(POROGRAPH_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(POROGRAPH_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/install.cmake)

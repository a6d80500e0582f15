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

# In the order of dependence: a folder includes only those before it.
foreach(folder IN ITEMS core case graph certificate solver nn proposal transport engine results
                        report generate deck connectivity train audit study workflow)
  add_subdirectory(src/${folder})
endforeach()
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
include(cmake/install.cmake )

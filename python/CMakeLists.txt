find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(porograph_python NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(porograph_python PRIVATE porograph)
target_link_options(porograph_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
set(package ${CMAKE_CURRENT_BINARY_DIR}/package/porograph)
set_target_properties(porograph_python PROPERTIES OUTPUT_NAME _core
                                                  LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  include(wheel.cmake)
  return()
endif()

# With links to the sources, the build folder holds a package that the tests import.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/porograph porograph/*.*)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/porograph/${module} ${package}/${module} SYMBOLIC)
endforeach()

# The stub gives editors and mypy the module's types. Remake it when a binding changes.
add_custom_target(python_stub
  COMMAND ${Python_EXECUTABLE} -m nanobind.stubgen --quiet --include-private --module porograph._core
          --import ${package}/.. --output-file ${CMAKE_CURRENT_SOURCE_DIR}/porograph/_core.pyi
  DEPENDS porograph_python)

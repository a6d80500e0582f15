find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(porograph_cli ${sources})
target_link_libraries(porograph_cli PRIVATE porograph CLI11::CLI11)
set_target_properties(porograph_cli PROPERTIES OUTPUT_NAME porograph
                                               RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

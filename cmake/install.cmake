include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The script looks for the program beside itself.
configure_file(cli/porograph-flow porograph-flow COPYONLY)

# One shared library, so that a program which uses it needs to know none of our dependencies.
get_property(modules GLOBAL PROPERTY POROGRAPH_MODULES)
list(TRANSFORM modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(porograph_shared SHARED ${objects})
target_link_libraries(porograph_shared PRIVATE porograph)
target_compile_features(porograph_shared PUBLIC cxx_std_20)
set_target_properties(porograph_shared PROPERTIES
  EXPORT_NAME porograph OUTPUT_NAME porograph LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/porograph)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/porograph)
install(TARGETS porograph_cli)
install(PROGRAMS cli/porograph-flow TYPE BIN)
install(TARGETS porograph_shared EXPORT porograph INCLUDES DESTINATION ${headers})
install(DIRECTORY src/ include/ DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp
        PATTERN opm EXCLUDE PATTERN web EXCLUDE)
install(EXPORT porograph NAMESPACE porograph:: FILE porograph-config.cmake DESTINATION ${package})
write_basic_package_version_file(porograph-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/porograph-config-version.cmake DESTINATION ${package})
install(FILES LICENSE TYPE DOC)

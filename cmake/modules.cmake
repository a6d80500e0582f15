find_package(fmt REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wno-psabi -fno-math-errno -fno-trapping-math -fno-semantic-interposition
                    -fopenmp-simd)

# Everything, for programs that use the engine.
add_library(porograph INTERFACE)
add_library(porograph::porograph ALIAS porograph)

# porograph_layers(folder...) builds those folders of src/, and checks their order.
function(porograph_layers)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS src/*.cpp src/*.hpp src/*.inl)
  set(check ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake)
  add_custom_command(OUTPUT layers.checked DEPENDS ${files} ${check} VERBATIM
    COMMENT "Checking the order of the folders"
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src "-DLAYERS=${ARGV}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked)
  add_custom_target(layers ALL DEPENDS layers.checked)
  add_dependencies(porograph layers)
  set_property(GLOBAL PROPERTY POROGRAPH_LAYERS ${ARGV})
  foreach(folder IN LISTS ARGV)
    add_subdirectory(src/${folder})
  endforeach()
endfunction()

# porograph_module([LIBRARIES target...]) makes the calling folder NAME the library porograph_NAME,
# which brings all those before it.
function(porograph_module)
  cmake_parse_arguments(PARSE_ARGV 0 module "" "" LIBRARIES)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  get_property(earlier GLOBAL PROPERTY POROGRAPH_MODULES)
  add_library(porograph_${name} STATIC ${sources})
  target_compile_features(porograph_${name} PUBLIC cxx_std_20)
  target_include_directories(porograph_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                      $<INSTALL_INTERFACE:include/porograph>)
  target_link_libraries(porograph_${name} PUBLIC ${earlier} fmt::fmt PRIVATE ${module_LIBRARIES})
  target_link_libraries(porograph INTERFACE porograph_${name})
  set_property(GLOBAL APPEND PROPERTY POROGRAPH_MODULES porograph_${name})
endfunction()

# porograph_embed(TARGET SYMBOL FILE) compiles a file's bytes into a target, as
# `std::string_view porograph::embedded::SYMBOL()`.
function(porograph_embed target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.cpp)
  file(SHA256 ${file} digest)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${source} @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()

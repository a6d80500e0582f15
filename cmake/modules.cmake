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

# porograph_module(NAME [USES folder...] [LIBRARIES target...]) makes the calling folder the
# library porograph_NAME.
function(porograph_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(TRANSFORM module_USES PREPEND porograph_)
  add_library(porograph_${name} STATIC ${sources})
  target_compile_features(porograph_${name} PUBLIC cxx_std_20)
  target_include_directories(porograph_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
                                                      $<INSTALL_INTERFACE:include/porograph>)
  target_link_libraries(porograph_${name} PUBLIC ${module_USES} fmt::fmt
                                          PRIVATE ${module_LIBRARIES})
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

find_package(GTest REQUIRED)
include(GoogleTest)

# One program for each folder of src/, from the folder of the same name here.
get_property(layers GLOBAL PROPERTY POROGRAPH_LAYERS)
foreach(layer IN LISTS layers)
  cmake_path(GET layer FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${name} ${sources})
  target_include_directories(test_${name} PRIVATE .)
  target_compile_options(test_${name} PRIVATE -O1)
  target_compile_definitions(test_${name} PRIVATE POROGRAPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE porograph_${name} Eigen3::Eigen
                                             GTest::gmock GTest::gtest_main)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()

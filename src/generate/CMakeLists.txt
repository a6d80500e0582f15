find_library(VORO voro++ REQUIRED)
porograph_module(generate USES case solver nn transport LIBRARIES ${VORO})

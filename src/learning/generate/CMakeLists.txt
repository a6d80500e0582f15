find_library(VORO voro++ REQUIRED)
porograph_module(LIBRARIES ${VORO})

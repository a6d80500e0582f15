# opm-common's own package file would bring OpenMP flags and a need for Boost.Test.
find_library(OPM_COMMON opmcommon REQUIRED)
porograph_module(LIBRARIES ${OPM_COMMON})

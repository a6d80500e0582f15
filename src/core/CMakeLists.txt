find_package(TBB REQUIRED)
porograph_module(LIBRARIES TBB::tbb)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS
                            POROGRAPH_VERSION="${PROJECT_VERSION}")

find_package(TBB REQUIRED)
porograph_module(core LIBRARIES TBB::tbb)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS
                            POROGRAPH_VERSION="${PROJECT_VERSION}")
# See huge_pages.cpp.
target_link_options(porograph_core INTERFACE LINKER:--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)

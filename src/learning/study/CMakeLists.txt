porograph_module()

# Each studies/NAME.cpp defines `Study NAME_study()`, and is offered as `porograph study NAME`.
file(GLOB studies RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/studies CONFIGURE_DEPENDS studies/*.cpp)
list(TRANSFORM studies REPLACE "(.*)\\.cpp" "STUDY(\\1)")
list(JOIN studies " " studies)
set_source_files_properties(study.cpp PROPERTIES COMPILE_DEFINITIONS "POROGRAPH_STUDIES=${studies}")

# Highway's headers only: loading its shared library would add 4 ms to the start of every run.
find_path(HIGHWAY_HEADERS hwy/highway.h REQUIRED)
porograph_module(LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(porograph_nn SYSTEM PRIVATE ${HIGHWAY_HEADERS})

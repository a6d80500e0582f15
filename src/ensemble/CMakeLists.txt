porograph_module(LIBRARIES nlohmann_json::nlohmann_json)

porograph_module(workflow USES engine results report generate deck connectivity
                          LIBRARIES nlohmann_json::nlohmann_json)

porograph_module(workflow USES engine results report generate deck connectivity audit
                          LIBRARIES nlohmann_json::nlohmann_json)

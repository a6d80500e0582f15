# Debian's CMake file for libzip insists on the zip programs too.
find_library(ZIP_LIBRARY zip REQUIRED)
porograph_module(LIBRARIES ${ZIP_LIBRARY} nlohmann_json::nlohmann_json)

find_package(cereal REQUIRED)
find_package(ZLIB REQUIRED)
porograph_module(LIBRARIES cereal::cereal ZLIB::ZLIB)

lobatto_module(io lobatto_mesh ZLIB::ZLIB nlohmann_json::nlohmann_json)

lobatto_module(io lobatto_mesh PkgConfig::LZ4 PkgConfig::xxHash nlohmann_json::nlohmann_json)

lobatto_module(io lobatto_space PkgConfig::LZ4 PkgConfig::xxHash nlohmann_json::nlohmann_json)

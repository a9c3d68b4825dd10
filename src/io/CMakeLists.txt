lobatto_module(io lobatto_mesh PkgConfig::LZ4 nlohmann_json::nlohmann_json)

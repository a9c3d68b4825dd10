lobatto_module(problem lobatto_solvers lobatto_io yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)

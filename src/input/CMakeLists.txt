lobatto_module(input lobatto_expression yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)

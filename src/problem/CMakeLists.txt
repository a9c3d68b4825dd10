lobatto_module(problem lobatto_solvers lobatto_io yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json)
set_property(SOURCE forms/diffusion_laws.cpp forms/elasticity_laws.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # slow enough alone

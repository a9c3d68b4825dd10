lobatto_module(model lobatto_input lobatto_solvers lobatto_io)
set_property(SOURCE forms/diffusion_laws.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # slow enough alone

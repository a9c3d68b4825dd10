lobatto_module(physics lobatto_model)
set_property(SOURCE solid/laws/elasticity_laws.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # slow enough alone

lobatto_module(model lobatto_input lobatto_solvers lobatto_io)
set_property(SOURCE forms/diffusion_laws.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # slow enough alone
# Lanes are passed by value only to functions that are inlined, so GCC's notes on their calling convention do not apply.
target_compile_options(lobatto_model PUBLIC $<BUILD_INTERFACE:-Wno-psabi>)

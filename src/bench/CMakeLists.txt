lobatto_module(bench lobatto_physics)

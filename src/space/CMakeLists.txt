lobatto_module(space lobatto_mesh)

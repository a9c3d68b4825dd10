lobatto_module(mesh lobatto_basis)

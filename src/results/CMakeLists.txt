lobatto_module(results lobatto_model)

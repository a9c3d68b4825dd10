lobatto_test(mesh LIBRARIES lobatto_mesh RANKS 1 3)

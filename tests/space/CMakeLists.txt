lobatto_test(space LIBRARIES lobatto_mesh RANKS 1 2 4)

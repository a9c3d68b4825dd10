lobatto_test(mesh LIBRARIES lobatto_space RANKS 1 3)

lobatto_test(space LIBRARIES lobatto_space RANKS 1 2 4)

lobatto_test(io LIBRARIES lobatto_io RANKS 1 3)

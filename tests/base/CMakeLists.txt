lobatto_test(base LIBRARIES lobatto_base RANKS 1 5)

lobatto_test(runtime LIBRARIES lobatto_backends RANKS 1 3)

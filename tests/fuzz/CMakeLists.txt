lobatto_test(fuzz LIBRARIES lobatto_run)

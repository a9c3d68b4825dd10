lobatto_test(amg LIBRARIES lobatto_solvers RANKS 1 3 STANDIN)

lobatto_test(case LIBRARIES lobatto_problem RANKS 1 3)

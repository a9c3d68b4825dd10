lobatto_test(io LIBRARIES lobatto_results ${CMAKE_DL_LIBS} RANKS 1 3)

lobatto_test(io LIBRARIES lobatto_io ${CMAKE_DL_LIBS} RANKS 1 3)

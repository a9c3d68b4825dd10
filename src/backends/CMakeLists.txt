lobatto_module(backends lobatto_basis Threads::Threads ${CMAKE_DL_LIBS})

lobatto_test(schwarz LIBRARIES lobatto_problem RANKS 1 3 STANDIN)
target_sources(schwarz_tests PRIVATE ../model/fixture.cpp ../space/scrambled_mesh.cpp)

lobatto_test(schwarz LIBRARIES lobatto_run RANKS 1 3 STANDIN)
target_sources(schwarz_tests PRIVATE ../model/fixture.cpp ../space/scrambled_mesh.cpp)

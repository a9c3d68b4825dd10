lobatto_test(points LIBRARIES lobatto_run RANKS 1 2 4 STANDIN)
target_sources(points_tests PRIVATE ../space/scrambled_mesh.cpp)

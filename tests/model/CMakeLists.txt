lobatto_test(model LIBRARIES lobatto_run RANKS 1 3)
target_sources(model_tests PRIVATE ../space/scrambled_mesh.cpp)

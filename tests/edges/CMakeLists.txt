lobatto_test(edges LIBRARIES lobatto_run RANKS 1 3 STANDIN)
target_sources(edges_tests PRIVATE ../operators/comparison.cpp ../space/scrambled_mesh.cpp)
add_dependencies(edges_tests blas_standin)

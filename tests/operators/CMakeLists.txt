lobatto_test(operators LIBRARIES lobatto_run RANKS 1 3 STANDIN)
target_sources(operators_tests PRIVATE ../model/fixture.cpp ../space/scrambled_mesh.cpp)
add_dependencies(operators_tests blas_standin)

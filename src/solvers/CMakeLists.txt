lobatto_module(solvers lobatto_operators LAPACK::LAPACK Eigen3::Eigen)
if(TARGET scotch::scotch)
  target_link_libraries(lobatto_solvers PRIVATE scotch::scotch)
endif()

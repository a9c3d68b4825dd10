lobatto_module(solvers lobatto_operators LAPACK::LAPACK Eigen3::Eigen)

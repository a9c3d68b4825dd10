lobatto_module(solvers lobatto_operators LAPACK::LAPACK)

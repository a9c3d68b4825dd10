lobatto_module(base MPI::MPI_CXX PkgConfig::PETSc fmt::fmt Iconv::Iconv ${CMAKE_DL_LIBS})
set_property(SOURCE environment.cpp PROPERTY COMPILE_DEFINITIONS LOBATTO_VERSION="${PROJECT_VERSION}")

lobatto_module(base MPI::MPI_CXX PkgConfig::PETSc TBB::tbb fmt::fmt ${CMAKE_DL_LIBS})
target_link_libraries(lobatto_base PRIVATE ICU::uc ICU::i18n unistring::unistring)
set_property(SOURCE environment.cpp PROPERTY COMPILE_DEFINITIONS LOBATTO_VERSION="${PROJECT_VERSION}")

add_library(petsc_standin MODULE gpu_build.cpp)
set_target_properties(petsc_standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LOBATTO_STANDIN_FOLDER})
target_link_libraries(petsc_standin PRIVATE lobatto_options MPI::MPI_CXX PkgConfig::PETSc ${CMAKE_DL_LIBS})

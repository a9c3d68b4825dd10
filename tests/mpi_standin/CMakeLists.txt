add_library(mpi_standin MODULE gpu_aware.cpp)
set_target_properties(mpi_standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LOBATTO_STANDIN_FOLDER})
target_link_libraries(mpi_standin PRIVATE lobatto_options MPI::MPI_CXX ${CMAKE_DL_LIBS})

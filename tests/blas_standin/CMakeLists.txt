add_library(blas_standin MODULE rocblas.cpp)
set_target_properties(blas_standin PROPERTIES OUTPUT_NAME rocblas LIBRARY_OUTPUT_DIRECTORY ${LOBATTO_STANDIN_FOLDER})
target_include_directories(blas_standin PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(blas_standin PRIVATE lobatto_options)

# The catalogues that say which cards a rocBLAS was built for.
foreach(card gfx90a gfx942 gfx1100)
  file(WRITE ${LOBATTO_STANDIN_FOLDER}/rocblas/library/TensileLibrary_lazy_${card}.dat "")
endforeach()

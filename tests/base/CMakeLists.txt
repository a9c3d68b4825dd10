lobatto_test(base LIBRARIES lobatto_base RANKS 1 5)

add_test(NAME base.petsc_scalars
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/petsc-scalars
                 -DGENERATOR=${CMAKE_GENERATOR} -P ${CMAKE_CURRENT_SOURCE_DIR}/petsc_scalars.cmake)

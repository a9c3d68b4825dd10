lobatto_test(case LIBRARIES lobatto_run RANKS 1 3)

add_test(NAME case.usage
         COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lobatto> -DMPIEXEC=${MPIEXEC_EXECUTABLE}
                 -DRANKS_FLAG=${MPIEXEC_NUMPROC_FLAG} -P ${CMAKE_CURRENT_SOURCE_DIR}/usage.cmake)
set_tests_properties(case.usage PROPERTIES ENVIRONMENT "${LOBATTO_TEST_ENVIRONMENT}" TIMEOUT 300)

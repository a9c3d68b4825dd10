add_executable(compile_kernels compile_kernels.cpp)
target_link_libraries(compile_kernels PRIVATE lobatto_backends)
add_executable(default_kernels default_kernels.cpp)
target_link_libraries(default_kernels PRIVATE lobatto_run)
target_compile_options(default_kernels PRIVATE -O1)

get_property(earlier GLOBAL PROPERTY LOBATTO_STANDIN_TESTS)
foreach(target gfx90a sm_90)
  add_test(NAME real_compilers.${target} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_kernels.py ${target}
                                                 --build ${PROJECT_BINARY_DIR} --one-a-family)
  set_tests_properties(real_compilers.${target} PROPERTIES ENVIRONMENT "${LOBATTO_TEST_ENVIRONMENT}" DEPENDS "${earlier}"
                                                           TIMEOUT 900)
endforeach()
# hiprtc comes with the headers that the tests need; NVRTC may be absent.
set_tests_properties(real_compilers.sm_90 PROPERTIES SKIP_RETURN_CODE 77)

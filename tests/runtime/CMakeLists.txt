lobatto_test(runtime LIBRARIES lobatto_backends RANKS 1 3 STANDIN)
target_compile_definitions(runtime_tests PRIVATE LOBATTO_TEST_BODIES="${CMAKE_CURRENT_SOURCE_DIR}/bodies.h")

lobatto_test(runtime LIBRARIES lobatto_backends hip_headers RANKS 1 3 STANDIN)
target_compile_definitions(runtime_tests PRIVATE LOBATTO_TEST_BODIES="${CMAKE_CURRENT_SOURCE_DIR}/bodies.h"
                                                 LOBATTO_TEST_CXX="${CMAKE_CXX_COMPILER}")

find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_INCLUDE_DIR)
  target_include_directories(runtime_tests SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
  target_compile_definitions(runtime_tests PRIVATE LOBATTO_CUDA_STUB="${CUDA_INCLUDE_DIR}/../lib64/stubs/libcuda.so")
endif()

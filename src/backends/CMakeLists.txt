lobatto_module(backends lobatto_basis Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(lobatto_backends PRIVATE PkgConfig::xxHash)

# The executable carries the text of kernels/, which it compiles at run time.
lobatto_embed(lobatto_backends kernels *.h backends/jit/kernel_files.h kernel_files)

# It also carries the small program in which hiprtc runs.
add_subdirectory(gpu/hiprtc_process)
add_dependencies(lobatto_backends lobatto-hiprtc)
set(executable ${CMAKE_CURRENT_BINARY_DIR}/gpu/hiprtc_process/lobatto-hiprtc)
set_source_files_properties(gpu/hiprtc_process/main.cpp PROPERTIES HEADER_FILE_ONLY ON SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(gpu/hiprtc_process/executable.cpp PROPERTIES
  COMPILE_DEFINITIONS "LOBATTO_HIPRTC_EXECUTABLE=\"${executable}\"" OBJECT_DEPENDS ${executable}
  SKIP_UNITY_BUILD_INCLUSION ON)

lobatto_module(backends lobatto_basis Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(lobatto_backends PRIVATE PkgConfig::xxHash)

# The executable carries the text of kernels/, which it compiles at run time.
lobatto_embed(lobatto_backends kernels *.h backends/jit/kernel_files.h kernel_files)

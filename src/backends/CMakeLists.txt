lobatto_module(backends lobatto_basis Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(lobatto_backends PRIVATE PkgConfig::xxHash)

# The executable carries the text of kernels/, which it compiles at run time.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels/*.h)
list(TRANSFORM kernel_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE kernel_paths)
list(JOIN kernel_files "," kernel_names)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.cpp)
set(embedder ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILES=${kernel_names} -DOUTPUT=${embedded} -P ${embedder}
  DEPENDS ${kernel_paths} ${embedder}
  COMMENT "Embedding kernels/"
  VERBATIM)
target_sources(lobatto_backends PRIVATE ${embedded})

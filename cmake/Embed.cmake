# Adds a source to TARGET that includes HEADER, holds the text of NAMES, below ROOT, as `files`, and ends with CODE.
function(lobatto_embed_files target label root names header code)
  set(paths "")
  foreach(name ${names})
    list(APPEND paths "${root}/${name}")
  endforeach()
  list(JOIN names "," names)
  string(REPLACE ";" "$<SEMICOLON>" code "${code}")
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${label}.cpp")
  set(embedder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedFiles.cmake")
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} "-DROOT=${root}" "-DFILES=${names}" -DHEADER=${header} "-DCODE=${code}" "-DOUTPUT=${source}"
            -P ${embedder}
    DEPENDS ${paths} ${embedder}
    COMMENT "Embedding ${label}"
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# lobatto_add_laws(TARGET HEADER...): lets the run-time compilers of the program TARGET include these headers, which are
# named from the current folder.
function(lobatto_add_laws target)
  foreach(name ${ARGN})
    if(IS_ABSOLUTE "${name}" OR name MATCHES "(^|/)[.][.]/|[,\"]|^kernels/")
      message(FATAL_ERROR "lobatto_add_laws: give ${name} a plain name below the current folder, outside kernels/")
    endif()
  endforeach()
  string(MD5 digest "${ARGN}")
  lobatto_embed_files(${target} ${target}_laws_${digest} "${CMAKE_CURRENT_SOURCE_DIR}" "${ARGN}" backends/jit/kernel_files.h
                      "static const lobatto::AddedKernelFiles added(files);")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

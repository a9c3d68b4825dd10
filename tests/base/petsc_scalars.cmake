# Configures a small project against stand-ins for PETSc's pkg-config file and petscconf.h.
file(REMOVE_RECURSE ${FOLDER})
file(WRITE ${FOLDER}/CMakeLists.txt "cmake_minimum_required(VERSION 3.22)
project(trial NONE)
include(\"${SOURCE}/cmake/Petsc.cmake\")
")

# expect(SWITCHES WORDS): WORDS are in the refusal of a PETSc with these SWITCHES; if they are empty, it is accepted.
function(expect switches words)
  string(MAKE_C_IDENTIFIER "${switches}" name)
  set(prefix ${FOLDER}/${name})
  list(TRANSFORM switches REPLACE "(.+)" "#define PETSC_USE_\\1 1\n")
  file(WRITE ${prefix}/include/petscconf.h ${switches})
  file(WRITE ${prefix}/lib/pkgconfig/PETSc.pc "Name: PETSc\nDescription:\nVersion: 3.22.0\nCflags: -I\"${prefix}/include\"\n")
  execute_process(COMMAND ${CMAKE_COMMAND} -E env PETSC_DIR=${FOLDER} PETSC_ARCH=${name}
                          ${CMAKE_COMMAND} -S ${FOLDER} -B ${FOLDER}/build -G ${GENERATOR}
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
  if(words STREQUAL "" AND NOT status EQUAL 0)
    message(FATAL_ERROR "${name} is refused: ${errors}")
  elseif(NOT words STREQUAL "" AND (status EQUAL 0 OR NOT errors MATCHES "${words}.*${name}.*--with-precision=double"))
    message(FATAL_ERROR "${name} is not refused as ${words}: ${errors}")
  endif()
endfunction()

# They share a build folder, as they do for a user who follows the message.
expect("COMPLEX;REAL_DOUBLE" "are complex")
expect("REAL_SINGLE" "are single-precision")
expect("REAL___FLOAT128" "quadruple-precision")
expect("REAL_DOUBLE" "")

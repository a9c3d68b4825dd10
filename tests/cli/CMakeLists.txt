# Debian's VTK and pytest belong to the system's Python, which need not be the first on the PATH.
find_program(LOBATTO_TEST_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pytest, numpy and VTK")

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  get_filename_component(name ${module} NAME_WE)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND ${LOBATTO_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${module})
  set(environment ${LOBATTO_TEST_ENVIRONMENT} LOBATTO_PROGRAM=$<TARGET_FILE:lobatto>
                  LOBATTO_MPIEXEC=${MPIEXEC_EXECUTABLE})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900 LABELS several_ranks)
endforeach()

find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(lobatto_test_support STATIC ${support_sources})
target_include_directories(lobatto_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lobatto_test_support PUBLIC lobatto_base GTest::gtest GTest::gmock)
target_compile_definitions(lobatto_test_support PRIVATE LOBATTO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# What OpenMPI needs to start more ranks than cores, as root, in a container; and a kernel cache of the tests' own.
set(LOBATTO_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OPENBLAS_NUM_THREADS=1
    LOBATTO_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)

# lobatto_test(NAME LIBRARIES ... [RANKS 1 3]): the program NAME_tests from the sources in the current folder, and a
# test NAME.N for each rank count. On several ranks only the suites whose names start with "Parallel" run.
function(lobatto_test name)
  cmake_parse_arguments(TEST "" "" "LIBRARIES;RANKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE lobatto_test_support ${TEST_LIBRARIES})
  target_compile_options(${name}_tests PRIVATE -O1)  # optimising test bodies costs more time than it saves
  if(NOT TEST_RANKS)
    set(TEST_RANKS 1)
  endif()
  foreach(ranks ${TEST_RANKS})
    if(ranks EQUAL 1)
      add_test(NAME ${name}.1 COMMAND ${name}_tests)
    else()
      add_test(NAME ${name}.${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                             $<TARGET_FILE:${name}_tests> --gtest_filter=*Parallel*)
    endif()
    set_tests_properties(${name}.${ranks} PROPERTIES ENVIRONMENT "${LOBATTO_TEST_ENVIRONMENT}" TIMEOUT 900)
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(lobatto_test_support STATIC ${support_sources})
target_include_directories(lobatto_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lobatto_test_support PUBLIC lobatto_base GTest::gtest GTest::gmock)
target_compile_definitions(lobatto_test_support PRIVATE LOBATTO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
lobatto_join_folders(lobatto_test_support)

# What OpenMPI needs to start more ranks than cores, as root, in a container; what makes MPICH's ranks sleep while they
# wait; and a kernel cache of the tests' own.
set(LOBATTO_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OPENBLAS_NUM_THREADS=1
    MPIR_CVAR_CH4_PROGRESS_THROTTLE=1 MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=10
    LOBATTO_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)

# The stand-ins stay as they are: ASan cannot follow their fibres.
option(LOBATTO_SANITIZE "Build lobatto and its tests with ASan and UBSan" OFF)
if(LOBATTO_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  set(is_sanitized $<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>>)
  target_compile_options(lobatto_options INTERFACE "$<${is_sanitized}:${sanitizers};-O1;-g1;-D_GLIBCXX_ASSERTIONS>")
  target_link_options(lobatto_options INTERFACE "$<${is_sanitized}:${sanitizers}>")
  string(JOIN ":" asan_options
         detect_leaks=0               # MPI and PETSc keep memory to the end
         allocator_may_return_null=1
         use_sigaltstack=0            # AMD's compiler sets a signal stack of its own, which ASan would try to unmap
         verify_asan_link_order=0)    # the stand-in for MPI is preloaded
  list(APPEND LOBATTO_TEST_ENVIRONMENT ASAN_OPTIONS=${asan_options} UBSAN_OPTIONS=print_stacktrace=1)
endif()

# The HIP stand-in, and the check of the tables in src/backends/gpu/hip.h, are written against AMD's own headers.
find_path(HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include REQUIRED)
# Only hip/ is taken from there: the rest of /usr/include would clash with the headers of conda's compiler.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/hip-headers)
file(CREATE_LINK ${HIP_INCLUDE_DIR}/hip ${PROJECT_BINARY_DIR}/hip-headers/hip SYMBOLIC)
add_library(hip_headers INTERFACE)
target_include_directories(hip_headers SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/hip-headers)
target_compile_definitions(hip_headers INTERFACE __HIP_PLATFORM_AMD__)

# What a process needs to take the stand-in (hip_standin/README.md) for its GPU.
set(LOBATTO_STANDIN_FOLDER ${PROJECT_BINARY_DIR}/hip-standin)
set(LOBATTO_STANDIN_SOURCES ${PROJECT_BINARY_DIR}/kernel-sources)
string(JOIN ":" library_path ${LOBATTO_STANDIN_FOLDER} $ENV{LD_LIBRARY_PATH})
set(LOBATTO_STANDIN_ENVIRONMENT LD_LIBRARY_PATH=${library_path} ROCM_PATH= HIP_STANDIN_DUMP=${LOBATTO_STANDIN_SOURCES})

add_test(NAME clear_kernel_sources COMMAND ${CMAKE_COMMAND} -E rm -rf ${LOBATTO_STANDIN_SOURCES})
set_tests_properties(clear_kernel_sources PROPERTIES FIXTURES_SETUP no_old_kernel_sources)

# lobatto_use_standin(TEST): call it after setting the test's ENVIRONMENT. The test real_compilers then waits for TEST.
function(lobatto_use_standin test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT ${LOBATTO_STANDIN_ENVIRONMENT})
  set_property(TEST ${test} APPEND PROPERTY FIXTURES_REQUIRED no_old_kernel_sources)
  set_property(GLOBAL APPEND PROPERTY LOBATTO_STANDIN_TESTS ${test})
endfunction()

# lobatto_test(NAME LIBRARIES ... [RANKS 1 3] [STANDIN]): the program NAME_tests from the sources in the current folder,
# and a test NAME.N for each rank count. On several ranks only the suites whose names start with "Parallel" run.
function(lobatto_test name)
  cmake_parse_arguments(TEST "STANDIN" "" "LIBRARIES;RANKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE lobatto_test_support ${TEST_LIBRARIES})
  target_compile_options(${name}_tests PRIVATE -O1)  # optimising test bodies costs more time than it saves
  lobatto_join_folders(${name}_tests)
  if(NOT TEST_RANKS)
    set(TEST_RANKS 1)
  endif()
  foreach(ranks ${TEST_RANKS})
    if(ranks EQUAL 1)
      add_test(NAME ${name}.1 COMMAND ${name}_tests)
    else()
      add_test(NAME ${name}.${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                             $<TARGET_FILE:${name}_tests> --gtest_filter=*Parallel*)
      set_tests_properties(${name}.${ranks} PROPERTIES LABELS several_ranks)
    endif()
    set_tests_properties(${name}.${ranks} PROPERTIES ENVIRONMENT "${LOBATTO_TEST_ENVIRONMENT}" TIMEOUT 900)
    if(TEST_STANDIN)
      lobatto_use_standin(${name}.${ranks})
      add_dependencies(${name}_tests hip_standin)
    endif()
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
# That one waits for the others, so it is added last.
list(FILTER suites EXCLUDE REGEX "/real_compilers/")
foreach(suite ${suites} real_compilers/CMakeLists.txt)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# tests/cli builds and runs the example against an installation. This target gives the linter its flags.
add_library(example_sources OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/own-law/main.cpp)
target_link_libraries(example_sources PRIVATE lobatto_run)

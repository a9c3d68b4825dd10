# Conda's compiler takes conda's libraries. CMake would otherwise pair some of them with the system's headers.
string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/" conda_position)
if(NOT "$ENV{CONDA_PREFIX}" STREQUAL "" AND conda_position EQUAL 0)
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(Basix REQUIRED)
find_package(LAPACK REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
# Eigen would block its products by the processor's cache sizes, so that unlike nodes would round differently.
set_property(TARGET Eigen3::Eigen APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS EIGEN_NO_CPUID)

find_package(PkgConfig REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/Petsc.cmake)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(netCDF REQUIRED IMPORTED_TARGET netcdf>=4.7)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash>=0.8)

# libunistring has no file for CMake or pkg-config.
find_path(UNISTRING_INCLUDE_DIR uniconv.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
if(NOT TARGET unistring::unistring)
  add_library(unistring::unistring UNKNOWN IMPORTED)
  set_target_properties(unistring::unistring PROPERTIES IMPORTED_LOCATION ${UNISTRING_LIBRARY}
                                                        INTERFACE_INCLUDE_DIRECTORIES ${UNISTRING_INCLUDE_DIR})
endif()

# Scotch orders large factorisations, if it is there. PETSc's own copy is looked for first.
find_path(SCOTCH_INCLUDE_DIR scotch.h HINTS ${PETSc_INCLUDE_DIRS} PATH_SUFFIXES scotch)
find_library(SCOTCH_LIBRARY scotch HINTS ${PETSc_LIBRARY_DIRS})
if(SCOTCH_INCLUDE_DIR AND SCOTCH_LIBRARY AND NOT TARGET scotch::scotch)
  add_library(scotch::scotch UNKNOWN IMPORTED)
  set_target_properties(scotch::scotch PROPERTIES IMPORTED_LOCATION ${SCOTCH_LIBRARY}
                                                  INTERFACE_INCLUDE_DIRECTORIES ${SCOTCH_INCLUDE_DIR}
                                                  INTERFACE_COMPILE_DEFINITIONS LOBATTO_HAS_SCOTCH)
endif()

# yaml-cpp gave its target a namespace in 0.8.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

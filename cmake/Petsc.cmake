# The target PkgConfig::PETSc, for a PETSc whose scalars are of the type double.
find_package(PkgConfig REQUIRED)
if(DEFINED ENV{PETSC_DIR})
  set(ENV{PKG_CONFIG_PATH} "$ENV{PETSC_DIR}/$ENV{PETSC_ARCH}/lib/pkgconfig:$ENV{PKG_CONFIG_PATH}")
endif()
pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET PETSc>=3.18)

# pkg-config leaves out the folders that compilers search anyway.
find_file(petsc_configuration petscconf.h PATHS ${PETSc_INCLUDE_DIRS} ${PETSc_INCLUDEDIR} ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
file(STRINGS ${petsc_configuration} petsc_switches REGEX "^#define PETSC_USE_(COMPLEX |REAL_)")
if(petsc_switches MATCHES "COMPLEX")
  set(petsc_scalars complex)
elseif(petsc_switches MATCHES "REAL_SINGLE")
  set(petsc_scalars single-precision)
elseif(NOT petsc_switches MATCHES "REAL_DOUBLE")
  set(petsc_scalars "half- or quadruple-precision")
else()
  return()
endif()

# Otherwise the build folder would keep this PETSc and its libraries, whatever PETSC_DIR then says.
unset(PETSc_FOUND CACHE)
foreach(library ${PETSc_LIBRARIES})
  unset(pkgcfg_lib_PETSc_${library} CACHE)
endforeach()
message(FATAL_ERROR "lobatto needs a PETSc with real, double-precision scalars, but this one's are ${petsc_scalars}:\n"
                    "  ${petsc_configuration}\n"
                    "Set PETSC_DIR and PETSC_ARCH to one that was configured --with-scalar-type=real "
                    "--with-precision=double.")

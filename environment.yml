# What lobatto needs to build and run, from conda-forge. See docs/install.md.
name: lobatto
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - pkg-config
  - openmpi
  - petsc=3.26.*=real*
  - fenics-libbasix
  - eigen
  - yaml-cpp
  - cli11
  - nlohmann_json
  - fmt
  - lz4-c
  - xxhash
  - libnetcdf
  - icu
  - libunistring
  - tbb-devel
  - gmsh  # only run, to mesh geometry

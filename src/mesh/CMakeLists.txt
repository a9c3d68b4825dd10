lobatto_module(mesh lobatto_basis)
target_link_libraries(lobatto_mesh PRIVATE PkgConfig::netCDF)

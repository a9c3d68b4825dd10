# cmake --install, find_package(lobatto) and cpack.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lobatto)
get_property(modules GLOBAL PROPERTY LOBATTO_MODULES)
add_library(lobatto_library INTERFACE)
target_link_libraries(lobatto_library INTERFACE lobatto_run)
set_target_properties(lobatto_library PROPERTIES EXPORT_NAME lobatto)

# PETSc is seldom where the loader looks.
set_target_properties(lobatto PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lobatto)
install(TARGETS lobatto_library lobatto_options ${modules} EXPORT lobatto)
install(EXPORT lobatto NAMESPACE lobatto:: FILE Targets.cmake DESTINATION ${package_folder})
install(DIRECTORY src/ kernels DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lobatto FILES_MATCHING PATTERN *.h)

write_basic_package_version_file(lobatto-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/lobatto-config.cmake.in lobatto-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lobatto-config.cmake ${PROJECT_BINARY_DIR}/lobatto-config-version.cmake
              cmake/Dependencies.cmake cmake/Embed.cmake cmake/EmbedFiles.cmake cmake/Petsc.cmake
        DESTINATION ${package_folder})

install(DIRECTORY configs examples scripts/slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/lobatto USE_SOURCE_PERMISSIONS
        REGEX "-output$|/benchmarks/.*[.]msh$|/examples/.*/build$" EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The lobatto maintainers")
set(CPACK_PACKAGE_VENDOR lobatto)
set(CPACK_PACKAGE_DESCRIPTION
    "Solves heat conduction, solid mechanics and magnetics from a mesh and a page of YAML,\non CPUs and on NVIDIA or AMD GPUs.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, gmsh")  # for the fastest CPU kernels, and to mesh geometry
# What programs that use the library are built with.
file(STRINGS scripts/packages.txt lines REGEX "^build ")
list(TRANSFORM lines REPLACE "^build " "")
string(REGEX REPLACE "[; ]" ", " CPACK_DEBIAN_PACKAGE_SUGGESTS "${lines}")
include(CPack)

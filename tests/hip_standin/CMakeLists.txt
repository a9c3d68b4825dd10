find_package(Boost REQUIRED CONFIG COMPONENTS context)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(backends ${PROJECT_SOURCE_DIR}/src/backends)
add_library(hip_standin MODULE ${sources} ${backends}/jit/kernel_failure.cpp ${backends}/jit/disk_cache.cpp
                               ${backends}/jit/host_compiler.cpp ${backends}/jit/temporary_folder.cpp
                               ${PROJECT_SOURCE_DIR}/src/base/process.cpp)
set_target_properties(hip_standin PROPERTIES OUTPUT_NAME amdhip64 LIBRARY_OUTPUT_DIRECTORY ${LOBATTO_STANDIN_FOLDER}
                                             CXX_VISIBILITY_PRESET hidden)
target_include_directories(hip_standin PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(hip_standin PRIVATE lobatto_options hip_headers Boost::context fmt::fmt PkgConfig::xxHash)
set_source_files_properties(hiprtc.cpp PROPERTIES
  COMPILE_DEFINITIONS "STANDIN_CXX=\"${CMAKE_CXX_COMPILER}\";STANDIN_PRELUDE=\"${CMAKE_CURRENT_SOURCE_DIR}/prelude.h\""
  OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/prelude.h)

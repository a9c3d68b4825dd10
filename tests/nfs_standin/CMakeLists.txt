add_library(nfs_standin MODULE client.cpp)
set_target_properties(nfs_standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${LOBATTO_STANDIN_FOLDER})
target_link_libraries(nfs_standin PRIVATE lobatto_options ${CMAKE_DL_LIBS})

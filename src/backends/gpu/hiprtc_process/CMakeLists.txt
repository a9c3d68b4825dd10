add_executable(lobatto-hiprtc main.cpp)
target_link_libraries(lobatto-hiprtc PRIVATE lobatto_options ${CMAKE_DL_LIBS})
# It needs no function of fmt's, but lobatto_options may include a header.
target_include_directories(lobatto-hiprtc SYSTEM PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_options(lobatto-hiprtc PRIVATE -s)
set_target_properties(lobatto-hiprtc PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lobatto ${sources})
target_link_libraries(lobatto PRIVATE lobatto_problem CLI11::CLI11)

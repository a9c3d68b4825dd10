find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lobatto ${sources})
target_link_libraries(lobatto PRIVATE lobatto_cluster lobatto_bench CLI11::CLI11)
lobatto_join_folders(lobatto)
set_property(SOURCE huge_pages.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # its operators must not be inlined
set_property(SOURCE main.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # CLI11 is slow to compile

cmake_minimum_required(VERSION 3.22)
project(fibres LANGUAGES C CXX)

find_package(lobatto REQUIRED)
add_executable(fibres main.cpp)
target_link_libraries(fibres PRIVATE lobatto::lobatto)
lobatto_add_laws(fibres fibres.h)

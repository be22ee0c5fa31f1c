# With the package installed: cmake -S . -B build && cmake --build build && build/square
cmake_minimum_required(VERSION 3.19)
project(square C)

find_package(clinfo-plus 1.5 REQUIRED)
add_executable(square square.c)
target_link_libraries(square PRIVATE clinfo-plus::clinfo-plus)

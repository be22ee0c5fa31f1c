# cmake -S . -B build && cmake --build build && build/tile
cmake_minimum_required(VERSION 3.19)
project(tile C)

find_program(CLINFO_PLUS clinfo-plus REQUIRED)
execute_process(COMMAND ${CLINFO_PLUS} export cmake
                OUTPUT_FILE ${CMAKE_BINARY_DIR}/device.cmake COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CLINFO_PLUS} export header
                OUTPUT_FILE ${CMAKE_BINARY_DIR}/device.h COMMAND_ERROR_IS_FATAL ANY)
include(${CMAKE_BINARY_DIR}/device.cmake)

add_executable(tile tile.c)
target_include_directories(tile PRIVATE ${CMAKE_BINARY_DIR})
if(CLINFO_PLUS_FP64_SUPPORTED)
  target_compile_definitions(tile PRIVATE REAL=double)
else()
  target_compile_definitions(tile PRIVATE REAL=float)
endif()

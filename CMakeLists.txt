cmake_minimum_required(VERSION 3.25)
project(skep VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(SKEP_BUILD_TESTS "Build the unit tests" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(idl)
foreach(layer IN ITEMS model observe net http sql fs filter iceberg events store catalog thrift rest output inspect cli)
  add_subdirectory(src/${layer})
endforeach()

if(SKEP_BUILD_TESTS)
  add_subdirectory(tests/unit)
endif()

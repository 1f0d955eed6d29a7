# The native half of abebench.crypto. It links the libraries of the build in ABEBENCH_TREE, so that
# Python calls the very code that the driver times.
cmake_minimum_required(VERSION 3.20)
project(abebench-python LANGUAGES CXX)
load_cache(${ABEBENCH_TREE} INCLUDE_INTERNALS ABEBENCH_CUDA)
include(../cmake/ccache.cmake)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
include(${ABEBENCH_TREE}/abebench.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN abebench ${sources})
set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
target_compile_options(_native PRIVATE -ffp-contract=off -Wall -Wextra -Wno-psabi
  $<$<BOOL:$ENV{ABEBENCH_WERROR}>:-Werror>)
target_link_libraries(_native PRIVATE abebench_driver abebench_cuda)
if(ABEBENCH_CUDA)
  target_link_libraries(_native PRIVATE cudart_static dl rt)
endif()

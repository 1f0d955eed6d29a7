# Part of a build with ABEBENCH_TESTS, or a project of its own that tests the build in ABEBENCH_TREE.
if(NOT TARGET abebench)
  cmake_minimum_required(VERSION 3.20)
  project(abebench-tests LANGUAGES CXX)
  load_cache(${ABEBENCH_TREE} INCLUDE_INTERNALS ABEBENCH_CUDA ABEBENCH_STATIC)
  include(../../impl/cmake/ccache.cmake)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-psabi -Werror)
  set(OPENSSL_USE_STATIC_LIBS ${ABEBENCH_STATIC})
  find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
  find_package(Threads REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  include(${ABEBENCH_TREE}/abebench.cmake)
else()
  set(ABEBENCH_TREE ${PROJECT_BINARY_DIR})
endif()
find_package(GTest REQUIRED)

set(ABEBENCH_TEST_FILES */*_test.cpp CACHE STRING "The tests to build")
file(GLOB test_sources CONFIGURE_DEPENDS ${ABEBENCH_TEST_FILES})
list(FILTER test_sources EXCLUDE REGEX "/shim/shim_test.cpp$")
add_executable(abebench-tests ${test_sources})

# The CUDA sources are compiled as C++ against the shim. It has guards of its own, and switches
# stacks behind the sanitizers' back, so their build goes without it.
if(ABEBENCH_SANITIZE OR CMAKE_CROSSCOMPILING)
  target_link_libraries(abebench-tests PRIVATE abebench_driver abebench_cuda)
else()
  file(GENERATE OUTPUT shimmed.cpp CONTENT "#include \"${ABEBENCH_TREE}/joined/cuda.cu\"\n")
  add_library(abebench_shim OBJECT shim/shim.cpp ${CMAKE_CURRENT_BINARY_DIR}/shimmed.cpp)
  target_include_directories(abebench_shim PUBLIC shim)
  target_compile_options(abebench_shim PRIVATE -O2 -Wno-unknown-pragmas -fno-strict-aliasing)
  target_link_libraries(abebench_shim PUBLIC abebench_driver)
  target_sources(abebench-tests PRIVATE shim/shim_test.cpp)
  set_source_files_properties(shim/shim_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(abebench-tests PRIVATE abebench_shim)

  # For rehearsing `abebench gpu-check` with no device.
  add_executable(abebench-driver-shim ../../impl/driver/main.cpp shim/emulated.cpp)
  target_link_libraries(abebench-driver-shim PRIVATE abebench_shim)
endif()

# The IFMA back end on plain lanes, and the program that Valgrind runs on poisoned secrets.
if(NOT ABEBENCH_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_library(abebench_plain_lanes OBJECT pairing/plain_lanes.cpp)
  target_compile_options(abebench_plain_lanes PRIVATE -O1)
  target_compile_definitions(abebench_plain_lanes INTERFACE HAS_PLAIN_LANES)
  target_link_libraries(abebench_plain_lanes PUBLIC abebench_driver)
  target_link_libraries(abebench-tests PRIVATE abebench_plain_lanes)

  add_executable(abebench-secrets EXCLUDE_FROM_ALL
    secrets/main.cpp secrets/groups.cpp secrets/schemes.cpp secrets/lattices.cpp)
  target_compile_options(abebench-secrets PRIVATE -O1)
  target_link_libraries(abebench-secrets PRIVATE abebench_plain_lanes)
endif()
set_target_properties(abebench-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
target_compile_definitions(abebench-tests PRIVATE $<$<BOOL:${CMAKE_CROSSCOMPILING}>:EMULATED>)
set(programs abebench-tests)

if(ABEBENCH_CUDA)
  add_executable(abebench-device-tests cuda/cuda_test.cpp)
  target_link_libraries(abebench-device-tests PRIVATE abebench_driver abebench_cuda cudart_static dl rt)
  target_compile_definitions(abebench-device-tests PRIVATE NEEDS_DEVICE)
  list(APPEND programs abebench-device-tests)
endif()

foreach(program ${programs})
  target_include_directories(${program} PRIVATE .)
  target_link_libraries(${program} PRIVATE GTest::gtest_main)
  target_compile_definitions(${program} PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/../fixtures")
  # The tests' own code takes longer to optimise than to run.
  target_compile_options(${program} PRIVATE -O1 -Wno-unknown-pragmas
    "$<$<BOOL:${ABEBENCH_SANITIZE}>:-O0;-fno-sanitize=undefined>")
endforeach()

# CTest runs each test in a process of its own. The time limit only ends one that hangs.
enable_testing()
include(GoogleTest)
gtest_discover_tests(abebench-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 300
  PROPERTIES TIMEOUT 600)

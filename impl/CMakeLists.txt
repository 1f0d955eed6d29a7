cmake_minimum_required(VERSION 3.20)
project(abebench VERSION 0.1.0 LANGUAGES CXX)

option(ABEBENCH_STATIC "Link the driver statically" OFF)
option(ABEBENCH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(ABEBENCH_CUDA "Build the CUDA back end, with the nvcc in CMAKE_CUDA_COMPILER or on PATH" OFF)
option(ABEBENCH_TESTS "Build the tests" OFF)
option(ABEBENCH_WERROR "Treat warnings as errors" $ENV{ABEBENCH_WERROR})

if(NOT CMAKE_BUILD_TYPE AND NOT ABEBENCH_SANITIZE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Double-precision code is exact, and the same on every back end, only if the compiler fuses nothing
# by itself. Square roots vectorise only without errno.
set(flags -ffp-contract=off -fno-math-errno)
if(ABEBENCH_SANITIZE)
  # The address sanitizer finds what the three checks of pointers would, and compiles far faster.
  list(APPEND flags -O1 -fsanitize=address,undefined -fno-sanitize=null,vptr,object-size
    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  # Unrolled arithmetic would take ten times as long to compile. Every access is still checked.
  set(unrolled -O1 -fno-sanitize=pointer-overflow -fno-sanitize-address-use-after-scope
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
endif()
set(warnings -Wall -Wextra -Wno-psabi $<$<BOOL:${ABEBENCH_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags};${warnings}>")

# Most of the compiler's time would go to headers, so the files of a folder are compiled as one.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
function(join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

set(OPENSSL_USE_STATIC_LIBS ${ABEBENCH_STATIC})
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS abebench/*/*.cpp abebench/rows/cpu/*.cpp)
add_library(abebench STATIC ${library_sources})
join_by_folder(abebench ${library_sources})
target_include_directories(abebench PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compat>
  $<INSTALL_INTERFACE:include> $<INSTALL_INTERFACE:include/abebench>)
target_compile_features(abebench INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
target_link_libraries(abebench PUBLIC OpenSSL::Crypto Threads::Threads)

# Every file in a simd/ folder is compiled once per back end, from Highway's headers alone.
# Highway's own assertions, which an unoptimised build would turn on, need its library.
file(GLOB kernel_sources CONFIGURE_DEPENDS abebench/*/simd/*.cpp abebench/rows/cpu/simd/*.cpp)
function(add_backend name)
  add_library(kernels_${name} OBJECT ${kernel_sources})
  target_include_directories(kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(kernels_${name} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
  target_compile_definitions(kernels_${name} PRIVATE ABEBENCH_BACKEND=${name} HWY_IS_DEBUG_BUILD=0 ${ARGN})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT ABEBENCH_SANITIZE)
    # GCC leaves x86 code in source order. Interleaving the butterflies hides their latency.
    target_compile_options(kernels_${name} PRIVATE -fschedule-insns -fsched-pressure)
  endif()
  target_compile_options(kernels_${name} PRIVATE ${unrolled})
  target_sources(abebench PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

add_backend(portable HWY_COMPILE_ONLY_SCALAR)
set(one_target HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_backend(avx2 ${one_target} HWY_BASELINE_TARGETS=HWY_AVX2)
  add_backend(avx512 ${one_target} HWY_BASELINE_TARGETS=HWY_AVX3)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_backend(neon ${one_target} HWY_BASELINE_TARGETS=HWY_NEON)
  # Highway's NEON types insist on this extension. No kernel uses its instructions.
  target_compile_options(kernels_neon PRIVATE -march=armv8-a+crypto)
endif()

# The pairing library is compiled once for each field arithmetic.
set(fields abebench/pairing/portable/groups.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND fields abebench/pairing/x86/groups.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm")
  list(APPEND fields abebench/pairing/neon/groups.cpp abebench/pairing/neon/products.cpp)
endif()
target_sources(abebench PRIVATE ${fields})
# Words must stay in the general registers, and the assembly has too few of them unoptimised.
set_source_files_properties(${fields} abebench/pairing/counts.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize;${unrolled}")
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  set_property(SOURCE abebench/pairing/neon/products.cpp APPEND PROPERTY COMPILE_OPTIONS -mfpu=neon)
  target_compile_definitions(abebench PUBLIC _FILE_OFFSET_BITS=64)
endif()

file(GLOB cuda_sources CONFIGURE_DEPENDS abebench/rows/cuda/*.cu)
list(TRANSFORM cuda_sources REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" cuda_includes ${cuda_sources})
file(GENERATE OUTPUT joined/cuda.cu CONTENT "${cuda_includes}")
if(ABEBENCH_CUDA)
  # The H100 first. Others from Turing on run one of these, or compile the H100's PTX.
  set(CMAKE_CUDA_ARCHITECTURES 90 75-real 80-real 86-real CACHE STRING "The GPUs to compile for")
  # NVIDIA's wheels keep their libraries where their nvcc does not look.
  get_filename_component(nvcc_folder "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  set(ENV{LIBRARY_PATH} "${nvcc_folder}/../lib:$ENV{LIBRARY_PATH}")
  enable_language(CUDA)
  add_library(abebench_cuda STATIC ${PROJECT_BINARY_DIR}/joined/cuda.cu)
  # CMake 3.25 does not know how to ask nvcc for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set_target_properties(abebench_cuda PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
  target_compile_options(abebench_cuda PRIVATE -Xptxas=-v,-warn-spills)
  target_link_directories(abebench_cuda PUBLIC ${nvcc_folder}/../lib)
else()
  add_library(abebench_cuda STATIC abebench/rows/cuda/absent.cpp)
endif()
target_link_libraries(abebench_cuda PUBLIC abebench)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp driver/*/*.cpp tools/*.cpp)
list(FILTER driver_sources EXCLUDE REGEX "/main.cpp$")
add_library(abebench_driver STATIC ${driver_sources})
join_by_folder(abebench_driver ${driver_sources})
target_compile_options(abebench_driver PRIVATE $<$<BOOL:${ABEBENCH_SANITIZE}>:-O0>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
  # It warns wrongly of each lambda in a template that calls through a constexpr pointer.
  target_compile_options(abebench_driver PUBLIC -Wno-invalid-constexpr)
endif()
target_link_libraries(abebench_driver PUBLIC abebench nlohmann_json::nlohmann_json)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " all_flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${flags})
set_source_files_properties(driver/provenance.cpp PROPERTIES COMPILE_DEFINITIONS
  "ABEBENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\";ABEBENCH_FLAGS=\"${all_flags}\"")

set_source_files_properties(tools/command.cpp PROPERTIES COMPILE_DEFINITIONS
  "ABEBENCH_VERSION=\"${PROJECT_VERSION}\"")

function(add_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE abebench_driver abebench_cuda)
  if(ABEBENCH_STATIC AND ABEBENCH_CUDA)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  elseif(ABEBENCH_STATIC)
    target_link_options(${name} PRIVATE -static)
  endif()
endfunction()

add_program(abebench-driver driver/main.cpp)
# For bundles: the same objects, with copies of the libraries that another machine may lack.
function(add_bundled name)
  add_executable(${name} EXCLUDE_FROM_ALL driver/main.cpp ${ARGN})
  add_dependencies(${name} abebench-driver)
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:abebench_driver,INCLUDE_DIRECTORIES>)
  target_link_libraries(${name} PRIVATE -s $<TARGET_FILE:abebench_driver>)
endfunction()
set(bundled_libraries $<TARGET_FILE:abebench> -l:libcrypto.a Threads::Threads dl)
add_bundled(abebench-driver-static abebench/rows/cuda/absent.cpp)
target_link_libraries(abebench-driver-static PRIVATE -static ${bundled_libraries})
if(ABEBENCH_CUDA)  # CUDA loads the GPU's driver, which needs a shared glibc.
  add_bundled(abebench-driver-cuda)
  target_link_directories(abebench-driver-cuda PRIVATE ${nvcc_folder}/../lib ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
  target_link_libraries(abebench-driver-cuda PRIVATE -static-libstdc++ -static-libgcc
    $<TARGET_FILE:abebench_cuda> ${bundled_libraries} cudart_static rt)
endif()

foreach(command setup keygen enc dec show)
  add_program(cpabe-${command} tools/commands/${command}.cpp)
  install(TARGETS cpabe-${command})
endforeach()

# find_package(abebench) gives abebench::abebench.
install(TARGETS abebench EXPORT abebench-targets ARCHIVE DESTINATION lib)
install(EXPORT abebench-targets NAMESPACE abebench:: DESTINATION lib/cmake/abebench)
install(FILES abebench-config.cmake DESTINATION lib/cmake/abebench)
install(DIRECTORY abebench DESTINATION include
  FILES_MATCHING PATTERN *.h)

# Another project, such as the tests, can include this file to use the libraries where they are.
export(TARGETS abebench abebench_cuda abebench_driver FILE abebench.cmake)

if(ABEBENCH_TESTS)
  add_subdirectory(../tests/cpp tests)
endif()

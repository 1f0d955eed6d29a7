# The IFMA back end under Clang's MemorySanitizer.
cmake_minimum_required(VERSION 3.20)
project(abebench-ifma-secrets LANGUAGES CXX)
cmake_path(SET impl NORMALIZE ${PROJECT_SOURCE_DIR}/../../../../impl)
include(${impl}/cmake/ccache.cmake)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)

set(library core/backend core/bigint core/hash core/interrupt core/rng
  pairing/groups pairing/scalar pairing/split pairing/ifma/moduli)
list(TRANSFORM library REPLACE ".+" "${impl}/abebench/\\0.cpp")
add_executable(abebench-ifma-secrets main.cpp ../groups.cpp ${library})
target_include_directories(abebench-ifma-secrets PRIVATE ${impl} ..)
target_compile_features(abebench-ifma-secrets PRIVATE cxx_std_20)
target_compile_definitions(abebench-ifma-secrets PRIVATE WITH_MEMORY_SANITIZER)
# It is to poison nothing by itself, and to let secrets be passed around. It would also refuse a
# secret in assembly, of which there are only the empty barriers here.
target_compile_options(abebench-ifma-secrets PRIVATE -O2 -Wall -Wextra -Wno-psabi -Werror
  -fsanitize=memory -fno-sanitize-memory-param-retval -fno-sanitize-memory-use-after-dtor
  "SHELL:-mllvm -msan-poison-stack=0" "SHELL:-mllvm -msan-poison-undef=0" "-Dasm(...)=")
target_link_options(abebench-ifma-secrets PRIVATE -fsanitize=memory)
target_link_libraries(abebench-ifma-secrets PRIVATE OpenSSL::Crypto)

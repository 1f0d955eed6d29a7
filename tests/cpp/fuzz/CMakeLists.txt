# The fuzzers, for Clang. The readers are compiled here, with coverage and the sanitizers. The
# arithmetic below them comes from the build in ABEBENCH_TREE, where it runs at full speed.
cmake_minimum_required(VERSION 3.20)
project(abebench-fuzz LANGUAGES CXX)
cmake_path(SET impl NORMALIZE ${PROJECT_SOURCE_DIR}/../../../impl/)
include(${impl}cmake/ccache.cmake)
find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
include(${ABEBENCH_TREE}/abebench.cmake)

set(CMAKE_CXX_STANDARD 20)
include_directories(${impl})
add_compile_definitions(_GLIBCXX_ASSERTIONS FIXTURES="${PROJECT_SOURCE_DIR}/../../fixtures")
add_compile_options(-gline-tables-only -ffp-contract=off -Wall -Wextra -Wno-psabi -Werror
  -fsanitize=fuzzer,address,undefined -fno-sanitize=null,vptr,object-size -fno-sanitize-recover=all)
# Of two definitions of a function the first counts, so the objects here hide the library's.
add_link_options(-fsanitize=fuzzer,address,undefined -Wl,--allow-multiple-definition)
link_libraries(abebench)

file(GLOB readers CONFIGURE_DEPENDS ${impl}abebench/policy/*.cpp)
foreach(name abebench/core/bytes abebench/core/envelope abebench/ring/packing abebench/cuda/absent
    abebench/trapdoor/trapdoor abebench/schemes/ibe abebench/schemes/lattice_cpabe
    abebench/schemes/bv_capsules tools/chunks tools/description tools/encrypted_file tools/io tools/keys)
  list(APPEND readers ${impl}${name}.cpp)
endforeach()
add_library(readers OBJECT main.cpp ${readers})

# Makes fuzz-NAME; and fuzz-NAME-planted, in which `right` is replaced by `wrong` in one source.
function(add_fuzzer name source right wrong)
  add_library(${name} OBJECT ${name}.cpp)
  set(objects $<TARGET_OBJECTS:${name}> $<TARGET_OBJECTS:readers>)
  add_executable(fuzz-${name} ${objects})

  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${impl}${source})
  file(READ ${impl}${source} sound)
  string(REPLACE "${right}" "${wrong}" faulty "${sound}")
  if(faulty STREQUAL sound)
    message(FATAL_ERROR "${source} no longer has '${right}': plant another bug")
  endif()
  file(CONFIGURE OUTPUT planted-${name}.cpp CONTENT "@faulty@" @ONLY)
  add_library(planted-${name} OBJECT ${PROJECT_BINARY_DIR}/planted-${name}.cpp)
  add_executable(fuzz-${name}-planted $<TARGET_OBJECTS:planted-${name}> ${objects})
endfunction()

# The first is a read past a buffer's end, which only a frame with the right checksum can reach.
add_fuzzer(frames abebench/core/bytes.cpp "raw(count())"
  "[this](size_t n) { return n > rest_.size() ? std::span(rest_.data(), rest_.size() + 64) : raw(n); }(count())")
add_fuzzer(files tools/chunks.cpp "same_tag(tags_[i], tag(i))" "true")
add_fuzzer(policies abebench/policy/circuit.cpp ": count == 1" ": count >= 1")

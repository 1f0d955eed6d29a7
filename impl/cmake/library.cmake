# The library, with its kernels for each back end of the CPU.
file(GLOB library_sources CONFIGURE_DEPENDS abebench/*/*.cpp abebench/rows/cpu/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/cuda/[^/]+$")
add_library(abebench STATIC ${library_sources})
abebench_join_by_folder(abebench ${library_sources})
add_library(abebench::abebench ALIAS abebench)
target_compile_features(abebench PUBLIC cxx_std_20)
# OpenSSL's macros would put a source's absolute path into the driver, which bundles share.
target_compile_definitions(abebench PRIVATE OPENSSL_NO_FILENAMES)

# Users see abebench/ alone, through a link. This folder would also show them driver/ and tools/.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/abebench ${PROJECT_BINARY_DIR}/include/abebench SYMBOLIC)
target_include_directories(abebench PRIVATE ${PROJECT_SOURCE_DIR}
  INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(abebench PUBLIC OpenSSL::Crypto Threads::Threads)
if(ABEBENCH_STATIC)
  target_link_libraries(abebench PUBLIC -L${crypto_folder} ${crypto_needs})
endif()

# Every file in a simd/ folder is compiled once per back end, from Highway's headers alone.
# Highway's own assertions, which an unoptimised build would turn on, need its library.
file(GLOB kernel_sources CONFIGURE_DEPENDS abebench/*/simd/*.cpp abebench/rows/cpu/simd/*.cpp)
function(abebench_add_backend name)
  add_library(abebench_kernels_${name} OBJECT ${kernel_sources})
  target_include_directories(abebench_kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(abebench_kernels_${name} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
  target_compile_definitions(abebench_kernels_${name} PRIVATE ABEBENCH_BACKEND=${name} HWY_IS_DEBUG_BUILD=0 ${ARGN})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT ABEBENCH_SANITIZE)
    # GCC leaves x86 code in source order. Interleaving the butterflies hides their latency.
    target_compile_options(abebench_kernels_${name} PRIVATE -fschedule-insns -fsched-pressure)
  endif()
  target_compile_options(abebench_kernels_${name} PRIVATE ${unrolled})
  target_sources(abebench PRIVATE $<TARGET_OBJECTS:abebench_kernels_${name}>)
endfunction()

abebench_add_backend(portable HWY_COMPILE_ONLY_SCALAR)
set(one_target HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  abebench_add_backend(avx2 ${one_target} HWY_BASELINE_TARGETS=HWY_AVX2)
  abebench_add_backend(avx512 ${one_target} HWY_BASELINE_TARGETS=HWY_AVX3)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  abebench_add_backend(neon ${one_target} HWY_BASELINE_TARGETS=HWY_NEON)
  # Highway's NEON types insist on this extension. No kernel uses its instructions.
  target_compile_options(abebench_kernels_neon PRIVATE -march=armv8-a+crypto)
endif()

# The pairing library is compiled once for each field arithmetic.
set(fields abebench/pairing/portable/groups.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND fields abebench/pairing/x86/groups.cpp abebench/pairing/ifma/groups.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm")
  list(APPEND fields abebench/pairing/neon/groups.cpp abebench/pairing/neon/products.cpp)
endif()
target_sources(abebench PRIVATE ${fields} abebench/pairing/ifma/moduli.cpp)
# Words must stay in the general registers, and the assembly has too few of them unoptimised.
set_source_files_properties(${fields} abebench/pairing/counts.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize;${unrolled}")
# GCC would otherwise undo the interleaving of independent reductions.
set_property(SOURCE abebench/pairing/ifma/groups.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  set_property(SOURCE abebench/pairing/neon/products.cpp APPEND PROPERTY COMPILE_OPTIONS -mfpu=neon)
  target_compile_definitions(abebench PUBLIC _FILE_OFFSET_BITS=64)
endif()

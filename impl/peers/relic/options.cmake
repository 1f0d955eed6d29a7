# The crate asks for an x86-64 back end that does not exist, so RELIC falls back to plain C without
# a word, and it turns error checks on in a release build. CMake reads this file after its options.
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
if(processor STREQUAL x86_64)
  set(ARITH x64-asm-6l CACHE STRING "" FORCE)
else()
  set(ARITH gmp CACHE STRING "" FORCE)
endif()
# As in RELIC's preset x64-pbc-bls12-381.sh, which the crate misspells. That preset's -march=native
# is left out, so that the driver runs on every node of a cluster.
set(FP_QNRES ON CACHE BOOL "" FORCE)
set(ENV{CFLAGS} "-O3 -funroll-loops -fomit-frame-pointer -finline-small-functions -fPIC")
set(CHECK OFF CACHE BOOL "" FORCE)
set(DOCUM OFF CACHE BOOL "" FORCE)
# What pairings need. The binary and Edwards curves and the protocols would only slow the build.
set(WITH "BN;DV;FP;FPX;EP;EPX;PP;PC;MD" CACHE STRING "" FORCE)

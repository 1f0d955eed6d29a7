# The crate asks for an x86-64 back end that does not exist, so RELIC falls back to plain C without
# a word, and it turns error checks on in a release build. CMake reads this file after its options.
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
if(processor STREQUAL x86_64)
  set(ARITH x64-asm-6l CACHE STRING "" FORCE)
else()
  set(ARITH gmp CACHE STRING "" FORCE)
endif()
set(CHECK OFF CACHE BOOL "" FORCE)
set(DOCUM OFF CACHE BOOL "" FORCE)
# What pairings need. The binary and Edwards curves and the protocols would only slow the build.
set(WITH "BN;DV;FP;FPX;EP;EPX;PP;PC;MD" CACHE STRING "" FORCE)

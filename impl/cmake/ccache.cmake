# Compiles through ccache where it is installed and works: it fails if it cannot write its cache.
# Paths are hashed relative to the build's parent folder, so that another clone finds the results.
find_program(ABEBENCH_CCACHE ccache)
if(ABEBENCH_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  cmake_path(GET CMAKE_BINARY_DIR PARENT_PATH base)
  set(launcher env CCACHE_BASEDIR=${base} ${ABEBENCH_CCACHE})
  file(WRITE ${CMAKE_BINARY_DIR}/ccache-trial.cpp "int trial;\n")
  execute_process(COMMAND ${launcher} ${CMAKE_CXX_COMPILER} -c ccache-trial.cpp
    WORKING_DIRECTORY ${CMAKE_BINARY_DIR} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher})
  endif()
endif()

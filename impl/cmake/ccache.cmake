# Compiles through ccache where it is installed and works: it fails if it cannot write its cache.
# Paths are hashed relative to the build, so that other clones and the wheel find the results.
find_program(ABEBENCH_CCACHE ccache)
if(ABEBENCH_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  get_filename_component(base ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
  set(launcher env CCACHE_BASEDIR=${base} ${ABEBENCH_CCACHE})
  file(WRITE ${CMAKE_BINARY_DIR}/ccache-trial.cpp "int trial;\n")
  execute_process(COMMAND ${launcher} ${CMAKE_CXX_COMPILER} -c ccache-trial.cpp
    WORKING_DIRECTORY ${CMAKE_BINARY_DIR} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(NOT failed)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher})
  endif()
endif()

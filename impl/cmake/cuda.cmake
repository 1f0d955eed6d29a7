# The CUDA back end, or what refuses in its place. The tests compile the same joined file as C++.
file(GLOB cuda_sources CONFIGURE_DEPENDS abebench/cuda/*.cu)
list(TRANSFORM cuda_sources REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" cuda_includes ${cuda_sources})
file(GENERATE OUTPUT joined/cuda.cu CONTENT "${cuda_includes}")
if(ABEBENCH_CUDA)
  # The H100 first. Others from Turing on run one of these, or compile the H100's PTX.
  if("$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES 90 75-real 80-real 86-real CACHE STRING "The GPUs to compile for")
  endif()
  if(SKBUILD)  # Pip has put NVIDIA's wheels somewhere on Python's path.
    execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(*sys.path, sep=';', end='')"
      OUTPUT_VARIABLE python_path)
  endif()
  find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS ${python_path}
    PATH_SUFFIXES nvidia/cu13/bin NO_CMAKE_PATH REQUIRED)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_FILE ${PROJECT_BINARY_DIR}/nvcc-version.txt)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -x cu -c /dev/null -o /dev/null OUTPUT_QUIET ERROR_VARIABLE refusal)
  if(refusal MATCHES "mathcalls.h.*rsqrt")
    message(FATAL_ERROR "this nvcc and glibc 2.42 or newer declare rsqrt differently; set CUDACXX to "
      "a newer nvcc, or use the CUDA image")
  endif()
  # NVIDIA's wheels keep their libraries where their nvcc does not look.
  get_filename_component(nvcc_folder "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  set(ENV{LIBRARY_PATH} "${nvcc_folder}/../lib:$ENV{LIBRARY_PATH}")
  enable_language(CUDA)
  add_library(abebench_cuda STATIC ${PROJECT_BINARY_DIR}/joined/cuda.cu)
  # CMake 3.25 does not know how to ask nvcc for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set_target_properties(abebench_cuda PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
  target_compile_options(abebench_cuda PRIVATE -Xptxas=-v,-warn-spills)
  target_link_directories(abebench_cuda PUBLIC ${nvcc_folder}/../lib ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
else()
  add_library(abebench_cuda STATIC abebench/cuda/absent.cpp)
endif()
target_link_libraries(abebench_cuda PUBLIC abebench)

# The driver and the toolkit's commands.
if(NOT own_build)
  set(on_request EXCLUDE_FROM_ALL)
endif()

function(abebench_add_library name pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_library(${name} STATIC ${on_request} ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  abebench_join_by_folder(${name} ${sources})
  target_compile_options(${name} PRIVATE $<$<BOOL:${ABEBENCH_SANITIZE}>:-O0>)
endfunction()

abebench_add_library(abebench_tools tools/*.cpp)
target_link_libraries(abebench_tools PUBLIC abebench)
abebench_add_library(abebench_driver driver/*/*.cpp)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
  # It warns wrongly of each lambda in a template that calls through a constexpr pointer.
  target_compile_options(abebench_tools PUBLIC -Wno-invalid-constexpr)
endif()
target_link_libraries(abebench_driver PUBLIC abebench_tools nlohmann_json::nlohmann_json)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " all_flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${flags})
# Records are shared, so a flag keeps only the last part of a path, and none of a mapped folder.
string(REGEX REPLACE "(/[^ /=]+)+(/[^ /=]+|=)" "...\\2" all_flags "${all_flags}")
set_source_files_properties(driver/protocol/provenance.cpp PROPERTIES COMPILE_DEFINITIONS
  "ABEBENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\";ABEBENCH_FLAGS=\"${all_flags}\"")

set_source_files_properties(tools/command.cpp PROPERTIES COMPILE_DEFINITIONS
  "ABEBENCH_VERSION=\"${PROJECT_VERSION}\"")

function(abebench_add_program name source library)
  add_executable(${name} ${on_request} ${source})
  target_link_libraries(${name} PRIVATE ${library} abebench_cuda)
  target_link_options(${name} PRIVATE $<$<BOOL:${ABEBENCH_STATIC}>:-static>)
endfunction()

abebench_add_program(abebench-driver driver/main.cpp abebench_driver)
# For bundles: the same objects, with copies of the libraries that another machine may lack.
function(abebench_add_bundled name)
  add_executable(${name} EXCLUDE_FROM_ALL driver/main.cpp ${ARGN})
  add_dependencies(${name} abebench-driver)
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:abebench_driver,INCLUDE_DIRECTORIES>)
  target_link_libraries(${name} PRIVATE -s $<TARGET_FILE:abebench_driver> $<TARGET_FILE:abebench_tools>)
endfunction()
set(bundled_libraries $<TARGET_FILE:abebench> -l:libcrypto.a
  -Wl,--push-state,-Bstatic ${crypto_needs} -Wl,--pop-state Threads::Threads dl)
abebench_add_bundled(abebench-driver-static abebench/cuda/absent.cpp)
target_link_libraries(abebench-driver-static PRIVATE -static ${bundled_libraries})
if(ABEBENCH_CUDA)  # CUDA loads the GPU's driver, which needs a shared glibc.
  abebench_add_bundled(abebench-driver-cuda)
  target_link_directories(abebench-driver-cuda PRIVATE ${nvcc_folder}/../lib ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
  target_link_libraries(abebench-driver-cuda PRIVATE -static-libstdc++ -static-libgcc
    $<TARGET_FILE:abebench_cuda> ${bundled_libraries} cudart_static rt)
endif()

foreach(command setup keygen enc dec show)
  abebench_add_program(cpabe-${command} tools/commands/${command}.cpp abebench_tools)
  list(APPEND commands cpabe-${command})
endforeach()

# Another project, such as the tests, can include this file to use the libraries where they are.
export(TARGETS abebench abebench_cuda abebench_tools abebench_driver FILE abebench.cmake)

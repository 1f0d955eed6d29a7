# The driver for an installed OpenFHE, compiled with the flags of that installation.
cmake_minimum_required(VERSION 3.20)
project(abebench-openfhe-native LANGUAGES CXX)
find_package(OpenFHE CONFIG REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS "${OpenFHE_CXX_FLAGS}")
add_executable(${PROJECT_NAME} main.cpp reencryption.cpp signatures.cpp)
target_include_directories(${PROJECT_NAME} SYSTEM PRIVATE ${OpenFHE_INCLUDE}
  ${OpenFHE_INCLUDE}/core ${OpenFHE_INCLUDE}/pke ${OpenFHE_INCLUDE}/binfhe)
target_compile_definitions(${PROJECT_NAME} PRIVATE LIBRARY="OpenFHE ${BASE_OPENFHE_VERSION}"
  FLAGS="NATIVE_SIZE=${OpenFHE_NATIVE_SIZE} WITH_NATIVEOPT=${OpenFHE_NATIVEOPT}")
if(OpenFHE_SHARED)
  target_link_libraries(${PROJECT_NAME} PRIVATE ${OpenFHE_SHARED_LIBRARIES})
  # Unlike a RUNPATH, an RPATH also finds the libraries that those need.
  target_link_options(${PROJECT_NAME} PRIVATE LINKER:--disable-new-dtags)
else()
  target_link_libraries(${PROJECT_NAME} PRIVATE ${OpenFHE_STATIC_LIBRARIES})
endif()
target_link_libraries(${PROJECT_NAME} PRIVATE nlohmann_json::nlohmann_json)

# What find_package(abebench) finds.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(abebench-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS abebench EXPORT abebench-targets ARCHIVE DESTINATION lib)
if(own_build)
  install(TARGETS ${commands})
endif()
install(EXPORT abebench-targets NAMESPACE abebench:: DESTINATION lib/cmake/abebench)
install(FILES cmake/abebench-config.cmake ${PROJECT_BINARY_DIR}/abebench-config-version.cmake
  DESTINATION lib/cmake/abebench)

# These headers serve only to compile the library: the vector kernels, the devices, and the pairing
# library's arithmetic behind groups.h.
set(inner_folders "simd|cuda|field|portable|x86|ifma|neon")
set(inner_files "core/(simd|rounding|wide|aes_rounds)" "ring/twiddles"
  "rows/cpu/(kernels|product)" "policy/(look_alikes|misleading)"
  "pairing/(affine_sums|ate|curves|encoding|engine|group_of|hashing|ladder|laws|multiply)"
  "pairing/(odd_multiples|point|split|tables)")
list(JOIN inner_files "|" inner_files)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} abebench/*.h)
list(FILTER headers EXCLUDE REGEX "/(${inner_folders})/|/(${inner_files})\\.h$")
list(APPEND headers abebench/pairing/field/limbs.h)  # A scalar is made of these.
foreach(header ${headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/${folder})
endforeach()

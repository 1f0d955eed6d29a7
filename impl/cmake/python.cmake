# The native half of abebench.crypto. It links the driver's own objects, so that Python calls the
# very code that the driver times.
find_package(nanobind CONFIG REQUIRED)
# Through a link, the compiler's commands are the same in every environment, as ccache needs.
file(CREATE_LINK ${NB_DIR} ${PROJECT_BINARY_DIR}/nanobind SYMBOLIC)
set(NB_DIR ${PROJECT_BINARY_DIR}/nanobind)

file(GLOB module_sources CONFIGURE_DEPENDS python/*.cpp)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN abebench ${module_sources})
set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
target_link_libraries(_native PRIVATE abebench_driver abebench_cuda)

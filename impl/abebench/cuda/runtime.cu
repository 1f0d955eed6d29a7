#include "abebench/core/error.h"
#include "abebench/cuda/device.h"
#include "abebench/cuda/runtime.cuh"

namespace abebench::cuda {
namespace {

// It is never launched. If the device has code for it, it has code for all kernels.
__global__ void sample_kernel() {}

void require_code_for(const cudaDeviceProp& device) {
  cudaFuncAttributes attributes;
  const cudaError_t result = cudaFuncGetAttributes(&attributes, sample_kernel);
  if (result == cudaSuccess) return;
  cudaGetLastError();  // Clears it.
  if (result != cudaErrorNoKernelImageForDevice && result != cudaErrorInvalidDeviceFunction &&
      result != cudaErrorUnsupportedPtxVersion) {
    check(result, "start on the device");
  }
  const std::string architecture = std::to_string(10 * device.major + device.minor);
  throw Unavailable(std::string("this build has no code for the ") + device.name +
                    "; build with CUDAARCHS=" + architecture +
                    ", and with CUDACXX naming an nvcc that supports it and the NVIDIA driver");
}

int megahertz(cudaDeviceAttr clock) {
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, clock, 0), "read a clock rate");
  return kilohertz / 1000;
}

}  // namespace

cudaDeviceProp properties() {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver ||
      (result == cudaSuccess && count == 0)) {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "find its driver");
    const bool old = result == cudaErrorInsufficientDriver && driver != 0;
    throw Unavailable(old ? "the NVIDIA driver is older than this build's CUDA; build with CUDACXX "
                            "naming an older nvcc"
                          : "no CUDA device");
  }
  check(result, "count the devices");
  cudaDeviceProp found{};
  check(cudaGetDeviceProperties(&found, 0), "describe the device");
  require_code_for(found);
  return found;
}

std::string device_name() { return properties().name; }

DeviceFacts device_facts() {
  DeviceFacts facts{device_name(), 0, megahertz(cudaDevAttrClockRate),
                    megahertz(cudaDevAttrMemoryClockRate)};
  check(cudaDriverGetVersion(&facts.cuda_version), "find its driver");
  return facts;
}

}  // namespace abebench::cuda

// Lists every OpenCL platform and its devices.
#include "opencl_errors.hpp"

#include <cinttypes>

namespace {

const char* type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0)
    return "CPU";
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? "GPU" : "accelerator";
}

void list_platforms() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::printf("%s (%s)\n", platform.getInfo<CL_PLATFORM_NAME>().c_str(),
                platform.getInfo<CL_PLATFORM_VERSION>().c_str());
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices)
      std::printf("  %s: %s, %u compute units, %" PRIu64 " MiB\n",
                  device.getInfo<CL_DEVICE_NAME>().c_str(),
                  type_name(device.getInfo<CL_DEVICE_TYPE>()),
                  device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
                  device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() >> 20);
  }
}

} // namespace

int main() {
  return reporting_opencl_errors(list_platforms);
}

#include "card.hpp"

#include <dlfcn.h>

namespace weft::test {

bool has_real_card() {
  const char* device = std::getenv("WEFT_TEST_DEVICE");
  return device && std::string_view(device) == "gpu";
}

cl_device_id first_device(cl_device_type type) {
  cl_device_id device = nullptr;
  clGetDeviceIDs(platform(), type, 1, &device, nullptr);
  return device;
}

cl_device_id gpu() {
  if (!has_real_card())
    use_mock_driver();
  cl_device_id device = first_device(CL_DEVICE_TYPE_GPU);
  if (!device)
    throw std::runtime_error("Weft lists no GPU");
  return device;
}

Session running_card() {
  if (!has_real_card())
    setenv("MOCK_CUDA_RUNS_PTX", "1", 1);
  return Session(gpu());
}

uint64_t ask_mock(const char* counter) {
  return reinterpret_cast<uint64_t (*)()>(dlsym(RTLD_DEFAULT, counter))();
}

} // namespace weft::test

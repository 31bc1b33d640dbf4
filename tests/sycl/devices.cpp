#include "devices.hpp"

namespace weft::test {

bool has_real_card() {
  static const bool real = [] {
    const char* device = std::getenv("WEFT_TEST_DEVICE");
    return device && std::string_view(device) == "gpu";
  }();
  return real;
}

cl_device_id device_named(const std::string& name) {
  setenv("WEFT_DEVICES", "cpu,gpu,discrete:1", 1);
  if (!has_real_card())
    use_simulated_card();
  const cl_device_type type = name == "cpu"   ? CL_DEVICE_TYPE_CPU
                              : name == "gpu" ? CL_DEVICE_TYPE_GPU
                                              : CL_DEVICE_TYPE_ACCELERATOR;
  cl_device_id device = nullptr;
  check(clGetDeviceIDs(platform(), type, 1, &device, nullptr));
  return device;
}

std::vector<Session> sessions_in_one_context() {
  const std::vector devices{device_named("cpu"), device_named("discrete"), device_named("gpu")};
  const Context context = make_context(devices);
  std::vector<Session> sessions(devices.begin(), devices.end());
  for (Session& session : sessions) {
    session.context = context;
    session.queue = session.make_queue();
  }
  return sessions;
}

} // namespace weft::test

#include "fixture.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <fstream>
#include <mutex>
#include <stdexcept>
#include <unistd.h>
#include <utility>

namespace weft::test {
namespace {

struct Messages {
  std::mutex mutex;
  std::string text;
};

Messages& messages() {
  static auto* const instance = new Messages;
  return *instance;
}

void keep_message(const char* message, const void* /*data*/, size_t /*size*/, void* /*user*/) {
  const std::lock_guard lock(messages().mutex);
  messages().text.append(message).append("\n");
}

const size_t* or_null(const Sizes& sizes) {
  return sizes.empty() ? nullptr : sizes.data();
}

} // namespace

std::filesystem::path build_directory() {
  std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  while (!exists(folder / "lib/libweft.so") && folder.has_relative_path())
    folder = folder.parent_path();
  return folder;
}

/// The build's own .icd file won't do, since it holds an
/// absolute path and the tree may have been moved.
void select_weft() {
  const std::filesystem::path build = build_directory();
  const std::filesystem::path vendors = build / "test-vendors";
  const std::filesystem::path draft = vendors / std::to_string(getpid());
  create_directories(vendors);
  std::ofstream(draft) << (build / "lib/libweft.so").string() << '\n';
  rename(draft, vendors / "weft.icd"); // Other tests may be reading it.
  setenv("OCL_ICD_VENDORS", (vendors / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  // Tests launch so little that they would seldom meet vector code.
  setenv("WEFT_QUICK_CODE", "0", 0);
}

void use_mock_driver() {
  // A library that is already loaded answers a later request for its name.
  for (const char* name : {"libcuda.so.1", "libnvidia-ml.so.1"})
    if (!dlopen((build_directory() / "tests/nvidia/mock" / name).c_str(), RTLD_NOW | RTLD_GLOBAL))
      throw std::runtime_error(dlerror());
}

void use_simulated_card() {
  setenv("MOCK_CUDA_RUNS_PTX", "1", 1);
  setenv("WEFT_TEST_DEVICE", "gpu", 1);
  use_mock_driver();
}

void check(cl_int code, std::source_location where) {
  if (code != CL_SUCCESS)
    throw std::runtime_error(std::string(where.file_name()) + ":" + std::to_string(where.line()) +
                             ": error " + std::to_string(code) + "\n" + take_messages());
}

std::string take_messages() {
  const std::lock_guard lock(messages().mutex);
  return std::exchange(messages().text, {});
}

cl_platform_id platform() {
  cl_platform_id first = nullptr;
  check(clGetPlatformIDs(1, &first, nullptr));
  if (info<std::string>(clGetPlatformInfo, first, CL_PLATFORM_NAME) != "Weft")
    throw std::runtime_error("the platform is not Weft");
  return first;
}

cl_device_id test_device() {
  const char* const variable = std::getenv("WEFT_TEST_DEVICE");
  const std::string name = variable ? variable : "cpu";
  if (name != "cpu" && name != "gpu")
    throw std::runtime_error("WEFT_TEST_DEVICE must be cpu or gpu");
  cl_device_id device = nullptr;
  check(clGetDeviceIDs(platform(), name == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1,
                       &device, nullptr));
  return device;
}

Context make_context(const std::vector<cl_device_id>& devices) {
  return Context(
      clCreateContext(nullptr, devices.size(), devices.data(), keep_message, nullptr, Checked()));
}

Session::Session(cl_device_id device)
    : device(device), context(make_context({device})), queue(make_queue()) {}

bool Session::has(const std::string& feature) const {
  const cl_device_info list =
      feature.starts_with("__") ? CL_DEVICE_OPENCL_C_FEATURES : CL_DEVICE_EXTENSIONS_WITH_VERSION;
  return std::ranges::any_of(info<std::vector<cl_name_version>>(clGetDeviceInfo, device, list),
                             [&](const cl_name_version& entry) { return feature == entry.name; });
}

Queue Session::make_queue(cl_command_queue_properties properties) const {
  return Queue(clCreateCommandQueue(context, device, properties, Checked()));
}

Program Session::source(const std::string& text) const {
  const char* start = text.c_str();
  const size_t length = text.size();
  return Program(clCreateProgramWithSource(context, 1, &start, &length, Checked()));
}

Program Session::build(const std::string& text, const std::string& options) const {
  Program program = source(text);
  check(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr));
  return program;
}

std::string Session::build_log(cl_program program) const {
  return info<std::string>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

Kernel Session::kernel(const std::string& text, const std::string& options,
                       const char* name) const {
  return Kernel(clCreateKernel(build(text, options), name, Checked()));
}

void Session::launch(cl_kernel kernel, const Sizes& global, const Sizes& local,
                     const Sizes& offset) const {
  check(clEnqueueNDRangeKernel(queue, kernel, global.size(), or_null(offset), global.data(),
                               or_null(local), 0, nullptr, nullptr));
  check(clFinish(queue));
}

} // namespace weft::test

#include "cli/platform.hpp"

#include "support/os/installation.hpp"
#include "support/os/libraries.hpp"
#include "support/os/limits.hpp"

#include <fmt/format.h>

namespace weft::cli {
namespace {

template <class Getter, class Object>
std::string query_text(Getter get, Object object, cl_uint query, const char* function) {
  size_t size = 0;
  require_success(get(object, query, 0, nullptr, &size), function);
  std::vector<char> text(size + 1);
  require_success(get(object, query, size, text.data(), nullptr), function);
  return text.data();
}

} // namespace

void require_success(cl_int status, const char* function) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(fmt::format("{} failed with error {}", function, status));
}

std::vector<cl_device_id> Platform::devices() const {
  cl_uint count = 0;
  const cl_int status = api().clGetDeviceIDs(id_, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND)
    return {};
  require_success(status, "clGetDeviceIDs");
  std::vector<cl_device_id> devices(count);
  require_success(api().clGetDeviceIDs(id_, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr),
                  "clGetDeviceIDs");
  return devices;
}

std::string Platform::text(cl_platform_info query) const {
  return query_text(api().clGetPlatformInfo, id_, query, "clGetPlatformInfo");
}

std::string Platform::text(cl_device_id device, cl_device_info query) const {
  return query_text(api().clGetDeviceInfo, device, query, "clGetDeviceInfo");
}

std::vector<Platform> load_driver(const std::string& library) {
  const Library driver(library.c_str(), Library::Load::lazily);
  if (!driver)
    throw std::runtime_error(Library::last_error() + note_on_memory_limit());
  const auto find = driver.find<void* (*)(const char*)>("clGetExtensionFunctionAddress");
  const auto list = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(
      find != nullptr ? find("clIcdGetPlatformIDsKHR") : nullptr);
  if (list == nullptr)
    throw std::runtime_error(library +
                             " is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR");

  cl_uint count = 0;
  const cl_int status = list(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0))
    return {};
  require_success(status, "clIcdGetPlatformIDsKHR");
  std::vector<cl_platform_id> ids(count);
  require_success(list(count, ids.data(), nullptr), "clIcdGetPlatformIDsKHR");
  return {ids.begin(), ids.end()};
}

Platform weft_platform() {
  return load_driver(library_path()).at(0);
}

} // namespace weft::cli

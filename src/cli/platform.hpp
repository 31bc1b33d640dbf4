// OpenCL drivers, called through their own dispatch tables: the command works without a loader.
#pragma once

#include <CL/cl_icd.h>

#include <filesystem>
#include <string>
#include <vector>

namespace weft::cli {

/// Throws std::runtime_error unless `status` is CL_SUCCESS.
void require_success(cl_int status, const char* function);

class Platform {
public:
  explicit Platform(cl_platform_id id) : id_(id) {}

  const cl_icd_dispatch& api() const { return **reinterpret_cast<cl_icd_dispatch**>(id_); }
  std::vector<cl_device_id> devices() const;

  std::string text(cl_platform_info query) const;
  std::string text(cl_device_id device, cl_device_info query) const;

  template <class Value>
  Value value(cl_device_id device, cl_device_info query) const {
    Value result{};
    require_success(api().clGetDeviceInfo(device, query, sizeof result, &result, nullptr),
                    "clGetDeviceInfo");
    return result;
  }

private:
  cl_platform_id id_;
};

/// Loads a driver as an ICD loader does. Throws std::runtime_error with the reason why it cannot.
std::vector<Platform> load_driver(const std::string& library);

/// That of this installation.
Platform weft_platform();

} // namespace weft::cli

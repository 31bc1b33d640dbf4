#include "api/capabilities.hpp"

#include "artifact/language.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

cl_version version_of(std::string_view extension) {
  constexpr std::pair<std::string_view, cl_version> later[] = {
      {"cl_ext_buffer_device_address", CL_MAKE_VERSION(1, 0, 2)},
      {"cl_intel_global_variable_access", CL_MAKE_VERSION(0, 9, 0)},
      {"cl_intel_subgroups_short", CL_MAKE_VERSION(1, 1, 0)},
      {"cl_intel_unified_shared_memory", CL_MAKE_VERSION(1, 2, 0)},
      {"cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 8)},
      {"cl_khr_command_buffer_mutable_dispatch", CL_MAKE_VERSION(0, 9, 5)},
      {"cl_khr_integer_dot_product", CL_MAKE_VERSION(2, 0, 0)},
  };
  for (const auto& [name, version] : later)
    if (name == extension)
      return version;
  return CL_MAKE_VERSION(1, 0, 0);
}

void add_extensions(std::vector<cl_name_version>& list, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const auto same = [&](const cl_name_version& entry) { return name == entry.name; };
    if (name.starts_with("cl_") && std::ranges::none_of(list, same))
      list.push_back(name_version(name, version_of(name)));
  }
}

} // namespace

std::string version_text() {
  return fmt::format("OpenCL 3.{} Weft " WEFT_VERSION, CL_VERSION_MINOR(opencl_version()));
}

// Made once, since a SYCL runtime asks again before each launch. Never destroyed, for threads that
// outlive the process's exit.
std::vector<cl_name_version> platform_extensions() {
  static const auto& list = *new std::vector([] {
    std::vector<cl_name_version> all;
    add_extensions(all, host_extensions());
    add_extensions(all, language_features());
    return all;
  }());
  return list;
}

std::vector<cl_name_version> extensions_of(const DeviceHandle& device) {
  std::vector<cl_name_version> list = platform_extensions();
  add_extensions(list, device.info().extensions);
  return list;
}

cl_device_svm_capabilities svm_capabilities(const DeviceHandle& device) {
  if (!device.info().shares_host_memory)
    return CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  const bool atomics = device.has("__opencl_c_atomic_scope_all_devices");
  return CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
         CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | (atomics ? CL_DEVICE_SVM_ATOMICS : 0);
}

cl_name_version name_version(std::string_view name, cl_version version) {
  cl_name_version entry{version, {}};
  name.copy(entry.name, sizeof entry.name - 1);
  return entry;
}

std::string joined_names(std::span<const cl_name_version> entries) {
  std::string text;
  for (const cl_name_version& entry : entries)
    text.append(text.empty() ? "" : " ").append(entry.name);
  return text;
}

} // namespace weft

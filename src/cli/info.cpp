#include "cli/commands.hpp"
#include "cli/platform.hpp"
#include "cli/streams.hpp"
#include "cli/text.hpp"
#include "support/os/installation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iterator>
#include <sstream>

namespace weft::cli {
namespace {

using Json = nlohmann::ordered_json;

Words split(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

const char* type_name(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_CPU) != 0)
    return "cpu";
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? "gpu" : "accelerator";
}

Json describe(const Platform& platform, cl_device_id device) {
  return {
      {"name", platform.text(device, CL_DEVICE_NAME)},
      {"type", type_name(platform.value<cl_device_type>(device, CL_DEVICE_TYPE))},
      {"vendor", platform.text(device, CL_DEVICE_VENDOR)},
      {"version", platform.text(device, CL_DEVICE_VERSION)},
      {"compute_units", platform.value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)},
      {"clock_mhz", platform.value<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY)},
      {"global_memory", platform.value<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE)},
      {"max_allocation", platform.value<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)},
      {"local_memory", platform.value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE)},
      {"max_work_group_size", platform.value<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)},
      {"images", platform.value<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE},
      {"extensions", split(platform.text(device, CL_DEVICE_EXTENSIONS))},
  };
}

void print_wrapped(const char* label, const Words& words) {
  constexpr size_t columns = 100;
  std::string line = fmt::format("  {:<15}", label);
  const size_t indent = line.size();
  for (const std::string& word : words) {
    if (line.size() > indent && line.size() + 1 + word.size() > columns) {
      print_out("{}\n", line);
      line.assign(indent, ' ');
    }
    line += ' ' + word;
  }
  print_out("{}\n", line);
}

void print_device(size_t index, const Json& device) {
  const auto text = [&](const char* key) { return device[key].get<std::string>(); };
  const auto number = [&](const char* key) { return device[key].get<uint64_t>(); };
  print_out("\nDevice {}: {} ({})\n", index, text("name"), text("type"));
  print_out("  Compute units   {} at {} MHz\n", number("compute_units"), number("clock_mhz"));
  print_out("  Global memory   {}, {} in one buffer\n", size_text(number("global_memory")),
            size_text(number("max_allocation")));
  print_out("  Local memory    {}\n", size_text(number("local_memory")));
  print_out("  Work-group      up to {} work-items\n", number("max_work_group_size"));
  print_out("  Images          {}\n", device["images"].get<bool>() ? "yes" : "no");
  print_wrapped("Extensions", device["extensions"].get<Words>());
}

} // namespace

int info(bool json) {
  const Platform platform = weft_platform();
  Json devices = Json::array();
  for (cl_device_id device : platform.devices())
    devices.push_back(describe(platform, device));

  if (json) {
    const Json whole = {{"name", platform.text(CL_PLATFORM_NAME)},
                        {"version", platform.text(CL_PLATFORM_VERSION)},
                        {"profile", platform.text(CL_PLATFORM_PROFILE)},
                        {"library", library_path().string()},
                        {"devices", devices}};
    print_out("{}\n", whole.dump(2, ' ', false, Json::error_handler_t::replace));
    return 0;
  }
  print_out("Platform: {}\n  Version         {}\n  Library         {}\n",
            platform.text(CL_PLATFORM_NAME), platform.text(CL_PLATFORM_VERSION),
            library_path().string());
  for (size_t index = 0; index < devices.size(); ++index)
    print_device(index, devices[index]);
  if (devices.empty())
    print_out("\nThere is no device. `weft doctor` says why.\n");
  return 0;
}

} // namespace weft::cli

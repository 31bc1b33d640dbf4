#include "devices/cpu/host.hpp"

#include "artifact/cpu_target.hpp"
#include "support/cores.hpp"
#include "support/digest.hpp"
#include "support/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <sstream>

namespace weft::cpu {
namespace {

namespace fs = std::filesystem;

/// The folders of the cgroups whose limits on `controller` bind this process.
std::vector<fs::path> cgroup_folders(std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  std::string id, controllers, path;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    if (!controllers.empty() && controllers.find(controller) == std::string::npos)
      continue;
    folders.push_back(fs::path("/sys/fs/cgroup") / controllers);
    for (const fs::path& part : fs::path(path).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

unsigned usable_cores() {
  int64_t cores = process_cores().count();
  for (const fs::path& folder : cgroup_folders("cpu")) {
    int64_t quota = 0, period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0)
      cores = std::min<int64_t>(cores, divide_up(quota, period));
  }
  return std::max<int64_t>(cores, 1);
}

uint64_t usable_memory() {
  uint64_t bytes = uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const fs::path& folder : cgroup_folders("memory"))
    for (const char* file : {"memory.max", "memory.limit_in_bytes"})
      if (uint64_t limit = 0; std::ifstream(folder / file) >> limit)
        bytes = std::min(bytes, limit);
  return bytes;
}

/// Of the last level, for so many cores. The C library reports that of a whole AMD package, of
/// which each core has only a part.
uint64_t usable_cache(unsigned cores) {
  const uint64_t all =
      std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 1L << 20});
  const fs::path folder = "/sys/devices/system/cpu/cpu0/cache/index3";
  uint64_t kibibytes = 0;
  std::ifstream(folder / "size") >> kibibytes;
  std::ifstream map(folder / "shared_cpu_map");
  unsigned sharers = 0;
  for (uint32_t word = 0; map >> std::hex >> word; map.ignore())
    sharers += std::popcount(word);
  return kibibytes == 0 || sharers == 0
             ? all
             : std::min(all, (kibibytes << 10) * divide_up(cores, sharers));
}

void read_identity(DeviceInfo& info) {
  info.name = "x86-64 processor";
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::string value = line.substr(std::min(line.size(), line.find(": ") + 2));
    if (line.starts_with("vendor_id"))
      info.vendor = value;
    else if (line.starts_with("model name"))
      info.name = value;
    else if (line.starts_with("cpu MHz"))
      std::istringstream(value) >> info.clock_mhz;
  }
  info.vendor_id = info.vendor == "AuthenticAMD" ? 0x1022 : 0x8086;
}

} // namespace

DeviceInfo describe_host() {
  DeviceInfo info;
  read_identity(info);
  std::memcpy(info.uuid.data(), digest(info.name).data(), info.uuid.size());
  info.target = host_cpu_target();
  info.compute_units = settings().threads ? settings().threads : usable_cores();
  info.vector_bytes = info.target.sub_group_size * sizeof(float);
  info.max_group_size = max_work_group_size;
  info.max_local_size = {max_work_group_size, max_work_group_size, max_work_group_size};

  info.global_memory = usable_memory();
  info.max_allocation = info.global_memory / 2;
  info.max_constant_buffer = std::min<uint64_t>(info.max_allocation, 128 << 20);
  info.max_argument_block = 4096;
  info.local_memory = 512 << 10;
  info.cache_size = usable_cache(info.compute_units);
  info.cache_line = 64;
  info.tile_bytes = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 256L << 10) / 2;
  info.launch_ns = 500;
  info.bytes_per_ns = std::min(15 * info.compute_units, 200U);

  info.shares_host_memory = true;
  info.coherent_atomics = true;
  info.runs_host_functions = true;
  info.specialises_integers = true;
  info.partitionable = true;
  return info;
}

} // namespace weft::cpu

#include "support/os/topology.hpp"

#include "support/bytes.hpp"
#include "support/os/cores.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace weft {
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

constexpr const char* first_core = "/sys/devices/system/cpu/cpu0";

/// The first level has two entries, for data and for code, so the others have their own number.
fs::path cache_folder(unsigned level) {
  return fs::path(first_core) / ("cache/index" + std::to_string(level));
}

uint64_t listed_cache(unsigned level) {
  uint64_t kibibytes = 0;
  std::ifstream(cache_folder(level) / "size") >> kibibytes;
  return kibibytes << 10;
}

} // namespace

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

uint64_t usable_cache(unsigned cores) {
  // The C library reports the cache of a whole AMD package, of which each core has only a part,
  // and on ARM it reports none.
  const long reported = std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
  std::ifstream map(cache_folder(3) / "shared_cpu_map");
  unsigned sharers = 0;
  for (uint32_t word = 0; map >> std::hex >> word; map.ignore())
    sharers += std::popcount(word);
  const uint64_t share = sharers == 0 ? 0 : listed_cache(3) * divide_up(cores, sharers);
  const uint64_t all = std::max<uint64_t>(
      reported > 0 ? reported : std::max(share, cores * listed_cache(2)), 1 << 20);
  return share == 0 ? all : std::min(all, share);
}

uint64_t second_level_cache() {
  const long reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return std::max<uint64_t>(reported > 0 ? reported : listed_cache(2), 256 << 10);
}

unsigned clock_mhz() {
  if (unsigned mhz = 0; std::istringstream(processor_field("cpu MHz")) >> mhz)
    return mhz;
  unsigned khz = 0;
  std::ifstream(fs::path(first_core) / "cpufreq/cpuinfo_max_freq") >> khz;
  return khz / 1000;
}

std::string processor_field(std::string_view name) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line) && !line.empty();)
    if (line.starts_with(name))
      return line.substr(std::min(line.size(), line.find(": ") + 2));
  return "";
}

} // namespace weft

#include "devices/cpu/host.hpp"

#include "artifact/cpu_target.hpp"
#include "support/arch/processor.hpp"
#include "support/digest.hpp"
#include "support/os/topology.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cstring>

namespace weft::cpu {

DeviceInfo describe_host() {
  DeviceInfo info;
  const ProcessorIdentity identity = identify_processor();
  info.name = identity.name;
  info.vendor = identity.vendor;
  info.vendor_id = identity.vendor_id;
  info.clock_mhz = clock_mhz();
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
  info.tile_bytes = second_level_cache() / 2;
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

#pragma once

#include "artifact/launch.hpp"
#include "artifact/target.hpp"
#include "support/bytes.hpp"

#include <map>

namespace weft {

/// The properties in which devices differ.
struct DeviceInfo {
  std::string name;
  std::string obstacle; ///< Why the device is not available; empty if it is
  std::string vendor;
  uint32_t vendor_id = 0;
  std::array<uint8_t, 16> uuid{};
  Target target;

  uint32_t compute_units = 1;
  uint32_t clock_mhz = 0;
  uint32_t vector_bytes = 0; ///< Of a SIMD register; 0 if a work-item's vectors are not native
  uint64_t max_group_size = 0;
  Size3 max_local_size{};

  uint64_t global_memory = 0;
  uint64_t max_allocation = 0;
  uint64_t max_constant_buffer = 0;
  uint64_t max_argument_block = 0;
  uint64_t local_memory = 0;
  uint64_t cache_size = 0;
  uint32_t cache_line = 0;
  uint64_t tile_bytes = 0; ///< That one compute unit keeps in its cache; 0 if it takes no Tiling
  // Rough figures, for guessing what a chain of launches costs.
  uint64_t launch_ns = 0;
  uint64_t bytes_per_ns = 1;
  bool dedicated_local_memory = false;
  bool error_correction = false;

  bool shares_host_memory = false; ///< Buffers need no copy, and any host pointer works in a kernel
  bool coherent_atomics = false;   ///< On memory that the host reaches, they are atomic to it too
  bool runs_host_functions = false;
  bool partitionable = false;
  /// A variant may rely on the values of integer arguments. On a GPU, a known value would be
  /// divided by more exactly, and a launch's results must not depend on how many came before it.
  bool specialises_integers = false;

  /// Extensions of this device's own that add nothing to the language, and their queries' values.
  std::vector<std::string> extensions;
  std::map<uint32_t, Bytes> extension_queries;
};

} // namespace weft

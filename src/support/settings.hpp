#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace weft {

enum class CpuLevel { detect, sse4, avx2, avx512 };

/// The WEFT_* environment variables. A bad value is reported on stderr and leaves the default.
struct Settings {
  bool cpu_device = true;        ///< WEFT_DEVICES
  bool gpu_devices = true;       ///< WEFT_DEVICES
  unsigned discrete_devices = 0; ///< WEFT_DEVICES
  unsigned threads = 0;          ///< WEFT_THREADS; 0 is one for each core that the process may use
  CpuLevel cpu_level = CpuLevel::detect; ///< WEFT_CPU
  bool cache = true;                     ///< WEFT_CACHE
  std::filesystem::path cache_dir;       ///< WEFT_CACHE_DIR; empty if there is no home
  uint64_t cache_size = 1ULL << 30;      ///< WEFT_CACHE_SIZE
  std::filesystem::path keep_files;      ///< WEFT_KEEP_FILES; empty keeps none
  bool log = false;                      ///< WEFT_LOG
};

/// Read from the environment on first use.
const Settings& settings();

} // namespace weft

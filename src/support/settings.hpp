#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weft {

enum class CpuLevel { detect, sse4, avx2, avx512 };
enum class FusionMode { off, on, eager };
enum class ScreenMode { off, on, eager };

/// The WEFT_* environment variables. A bad value is reported on stderr and leaves the default.
struct Settings {
  bool cpu_device = true;             ///< WEFT_DEVICES
  bool gpu_devices = true;            ///< WEFT_DEVICES
  unsigned discrete_devices = 0;      ///< WEFT_DEVICES
  std::optional<unsigned> local_rank; ///< WEFT_DEVICES=auto; it chooses one of the GPUs
  unsigned threads = 0; ///< WEFT_THREADS; 0 is one for each core that the process may use
  CpuLevel cpu_level = CpuLevel::detect; ///< WEFT_CPU
  FusionMode fusion = FusionMode::on;    ///< WEFT_FUSION
  bool quick_code = true;                ///< WEFT_QUICK_CODE
  bool cache = true;                     ///< WEFT_CACHE
  std::filesystem::path cache_dir;       ///< WEFT_CACHE_DIR; empty if there is no home
  uint64_t cache_size = 1ULL << 30;      ///< WEFT_CACHE_SIZE
  std::filesystem::path keep_files;      ///< WEFT_KEEP_FILES; empty keeps none
  bool log = false;                      ///< WEFT_LOG
  unsigned build_seconds = 300;          ///< WEFT_BUILD_SECONDS
  uint64_t build_memory = 8ULL << 30;    ///< WEFT_BUILD_MEMORY
  std::filesystem::path trace;           ///< WEFT_TRACE; empty records nothing
  std::filesystem::path check;           ///< WEFT_CHECK; empty checks nothing
  bool check_on_card = false;            ///< WEFT_CHECK_DEVICE
  bool check_bounds_only = false;        ///< WEFT_CHECK_BOUNDS
  ScreenMode screen = ScreenMode::on;    ///< WEFT_CHECK_SCREEN
  bool debug = false;                    ///< WEFT_DEBUG

  /// One device, which checks kernels or lets them be debugged, stands in for all others.
  bool inspecting() const { return debug || (!check.empty() && !check_on_card); }
};

/// Read from the environment on first use.
const Settings& settings();

/// One row of the table of settings.
struct SettingRow {
  const char* name;
  const char* accepts;
  /// Returns false, and changes nothing, for a bad value.
  bool (*apply)(Settings& settings, std::string_view value);
};

std::span<const SettingRow> setting_table();

/// Reads the environment as it is now, and adds a message to `problems` for each bad value.
Settings read_settings(std::vector<std::string>& problems);

} // namespace weft

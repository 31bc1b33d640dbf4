#pragma once

#include "artifact/cpu_profile.hpp"
#include <cstdint>
#include <string>
#include <vector>

namespace weft {

/// What the compiler needs to know about a device.
struct Target {
  enum class Kind : uint8_t { cpu, ptx };

  Kind kind = Kind::cpu;
  std::string processor;              ///< LLVM's name: "x86-64-v3", "sm_90"
  std::string features;               ///< LLVM's list: "+avx512vbmi,+gfni", "+ptx80"
  uint32_t sub_group_size = 0;        ///< The same for every kernel
  std::vector<std::string> language;  ///< OpenCL C extensions and __opencl_c_* features
  uint32_t opencl_version = 300;      ///< The device's, as in __OPENCL_VERSION__
  bool has_fma = true;                ///< For float and double
  CpuFamily family = CpuFamily::sse4; ///< For a CPU
  /// With either, a CPU's code is made for the device of `weft debug` and `weft check`. Checked PTX
  /// has bounds checks.
  bool debugged = false;
  bool checked = false;

  bool is_inspected() const { return kind == Kind::cpu && (debugged || checked); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, processor, features, sub_group_size, language, opencl_version, has_fma, family,
            debugged, checked);
  }
};

/// No device runs a larger work-group.
constexpr uint32_t max_work_group_size = 4096;

} // namespace weft

// All that the CPU back end knows about a family of processors.
#pragma once

#include "support/arch/cpu_family.hpp"

#include <cstdint>

namespace weft {

struct CpuProfile {
  /// How an instruction compares with doing its lanes one by one. A slow one still wins under a
  /// mask.
  enum class Support : uint8_t { none, slow, fast };

  unsigned register_bytes = 16;
  unsigned registers = 16;
  /// Masks have registers of their own, and cost nothing on loads and stores of any type.
  bool native_masks = false;
  unsigned shuffle_bytes = 16; ///< Shuffles of two vectors are cheap within blocks of this size
  Support gather = Support::none;
  Support scatter = Support::none;
  unsigned prefetch_bytes = 2048; ///< How far ahead of a stream; 0 where that does harm
  bool has_fma = false;
};

const CpuProfile& profile_of(CpuFamily family);

} // namespace weft

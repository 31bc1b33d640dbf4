#include "artifact/cpu_profile.hpp"

namespace weft {
namespace {

using Support = CpuProfile::Support;

// The kernels of `./dev bench` that show each choice: `row_sums` for shuffle_bytes, `padded_sparse`
// for the gathers, and `vector_sum` for prefetches, which halve its speed on Zen 4.
constexpr CpuProfile sse4{};
constexpr CpuProfile avx2{.register_bytes = 32, .gather = Support::slow, .has_fma = true};
constexpr CpuProfile avx512{.register_bytes = 64,
                            .registers = 32,
                            .native_masks = true,
                            .shuffle_bytes = 64,
                            .gather = Support::fast,
                            .scatter = Support::fast,
                            .has_fma = true};

constexpr CpuProfile without_prefetches(CpuProfile profile) {
  profile.prefetch_bytes = 0;
  return profile;
}

constexpr CpuProfile zen3 = without_prefetches(avx2);
constexpr CpuProfile zen4 = without_prefetches(avx512);
// From the instruction set alone: nothing has been timed on ARM.
constexpr CpuProfile neon = without_prefetches({.registers = 32, .has_fma = true});

} // namespace

const CpuProfile& profile_of(CpuFamily family) {
  switch (family) {
  case CpuFamily::sse4:
    break;
  case CpuFamily::avx2:
    return avx2;
  case CpuFamily::zen3:
    return zen3;
  case CpuFamily::avx512:
    return avx512;
  case CpuFamily::zen4:
    return zen4;
  case CpuFamily::neon:
    return neon;
  }
  return sse4;
}

} // namespace weft

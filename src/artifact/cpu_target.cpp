#include "artifact/cpu_target.hpp"

#include "artifact/language.hpp"
#include "support/settings.hpp"

namespace weft {

Target host_cpu_target() {
  const CpuLevel limit = settings().cpu_level;
  const auto allows = [&](CpuLevel level) { return limit == CpuLevel::detect || limit >= level; };

  Target target{.kind = Target::Kind::cpu, .language = language_features()};
  // On Zen 4, prefetch instructions halve the speed of streams from memory.
  target.prefetches = !__builtin_cpu_is("amdfam19h");
  if (allows(CpuLevel::avx512) && __builtin_cpu_supports("x86-64-v4")) {
    target.processor = "x86-64-v4";
    target.sub_group_size = 16;
    if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2"))
      target.features = "+avx512vbmi,+avx512vbmi2";
  } else if (allows(CpuLevel::avx2) && __builtin_cpu_supports("x86-64-v3")) {
    target.processor = "x86-64-v3";
    target.sub_group_size = 8;
  } else {
    target.processor = __builtin_cpu_supports("x86-64-v2") ? "x86-64-v2" : "x86-64";
    target.sub_group_size = 4;
    target.has_fma = false;
  }
  return target;
}

} // namespace weft

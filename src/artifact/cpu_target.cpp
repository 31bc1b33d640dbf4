#include "artifact/cpu_target.hpp"

#include "artifact/language.hpp"
#include "support/settings.hpp"

namespace weft {

Target host_cpu_target() {
  const CpuLevel limit = settings().cpu_level;
  const auto allows = [&](CpuLevel level) { return limit == CpuLevel::detect || limit >= level; };

  Target target{.kind = Target::Kind::cpu, .language = language_features()};
  const bool is_zen_3_or_4 = __builtin_cpu_is("amdfam19h");
  if (allows(CpuLevel::avx512) && __builtin_cpu_supports("x86-64-v4")) {
    target.processor = "x86-64-v4";
    target.family = is_zen_3_or_4 ? CpuFamily::zen4 : CpuFamily::avx512;
    if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2"))
      target.features = "+avx512vbmi,+avx512vbmi2";
  } else if (allows(CpuLevel::avx2) && __builtin_cpu_supports("x86-64-v3")) {
    target.processor = "x86-64-v3";
    target.family = is_zen_3_or_4 ? CpuFamily::zen3 : CpuFamily::avx2;
  } else {
    target.processor = __builtin_cpu_supports("x86-64-v2") ? "x86-64-v2" : "x86-64";
  }
  const CpuProfile& profile = profile_of(target.family);
  target.sub_group_size = profile.register_bytes / sizeof(float);
  target.has_fma = profile.has_fma;
  return target;
}

} // namespace weft

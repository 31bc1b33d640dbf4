#include "artifact/cpu_target.hpp"

#include "artifact/language.hpp"
#include "support/arch/processor.hpp"

namespace weft {

Target host_cpu_target() {
  const InstructionSet set = detect_instruction_set();
  const CpuProfile& profile = profile_of(set.family);
  return {.kind = Target::Kind::cpu,
          .processor = set.processor,
          .features = set.features,
          .sub_group_size = profile.register_bytes / uint32_t{sizeof(float)},
          .language = language_features(),
          .has_fma = profile.has_fma,
          .family = set.family};
}

} // namespace weft

#include "ways.hpp"

namespace weft::random {

std::span<const Way> ways() {
  static const std::vector<std::string> vectorised{"", "-cl-weft-always-vectorise",
                                                   "-cl-weft-always-vectorise"};
  constexpr Wishes huge{.huge_memory = true};
  static const std::vector<Way> all{
      {"default", "the code that users get on this processor", Way::cpu, {}, {""}, huge},
      {"avx512",
       "vector code for AVX-512",
       Way::cpu,
       {{"WEFT_CPU", "avx512"}},
       {"-cl-weft-always-vectorise"},
       huge},
      {"avx2", "code for AVX2", Way::cpu, {{"WEFT_CPU", "avx2"}}, vectorised, huge},
      {"sse4", "code for SSE4", Way::cpu, {{"WEFT_CPU", "sse4"}}, vectorised, huge},
      {"scalar",
       "one work-item at a time",
       Way::cpu,
       {},
       {"-cl-weft-no-vectorise", "-cl-weft-no-vectorise", "-cl-opt-disable -g"},
       huge},
      {"hot",
       "the change to a variant that knows the integer arguments, and back",
       Way::cpu,
       {},
       vectorised,
       {.hot = true}},
      {"variants",
       "eight launches, which end in the general variants",
       Way::cpu,
       {},
       vectorised,
       {.many_launches = true}},
      {"checker",
       "under `weft check`, which must find nothing",
       Way::checker,
       {},
       {""},
       {.divides_by_zero = false}},
      {"debugger", "under `weft debug`", Way::cpu, {{"WEFT_DEBUG", "1"}}},
      {"ptx",
       "PTX on a simulated card",
       Way::simulated_card,
       {{"MOCK_CUDA_CARDS", "80"}},
       {"", "", "", "", "", "-cl-opt-disable"}},
      {"ptx-merged",
       "the same, with groups merged in each form",
       Way::simulated_card,
       {{"MOCK_CUDA_CARDS", "90"}},
       {""},
       {.mergeable = true}},
      {"gpu", "on a real card", Way::card, {}, {"", "", "", "", "", "-cl-opt-disable"}},
      {"gpu-merged",
       "the same, with groups merged in each form",
       Way::card,
       {},
       {""},
       {.mergeable = true}},
  };
  return all;
}

} // namespace weft::random

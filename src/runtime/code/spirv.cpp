#include "runtime/code/spirv.hpp"

#include "runtime/core/opencl.hpp"
#include "runtime/core/require.hpp"

#include <cstring>
#include <span>
#include <vector>

namespace weft {
namespace {

constexpr uint32_t magic = 0x07230203;
constexpr size_t header_words = 5;
constexpr uint32_t decoration_spec_id = 1;

enum Opcode : uint16_t {
  type_bool = 20,
  type_int = 21,
  type_float = 22,
  spec_constant_true = 48,
  spec_constant_false = 49,
  spec_constant = 50,
  decorate = 71,
};

std::vector<uint32_t> read_words(std::string_view module) {
  require(module.size() % 4 == 0 && module.size() > 4 * header_words, CL_INVALID_VALUE,
          "il is not SPIR-V: it has {} bytes", module.size());
  std::vector<uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), module.size());
  require(words[0] == magic, CL_INVALID_VALUE,
          "il is not little-endian SPIR-V: it starts with {:#x}", words[0]);
  const uint32_t major = words[1] >> 16, minor = words[1] >> 8 & 0xff;
  // Devices list 1.4, but a SYCL compiler writes a later version without asking.
  require(major == 1 && minor <= 6, CL_INVALID_VALUE, "il is SPIR-V {}.{}; Weft takes 1.0 to 1.6",
          major, minor);
  return words;
}

} // namespace

std::map<uint32_t, uint32_t> specialisation_constant_sizes(std::string_view module) {
  const std::vector<uint32_t> words = read_words(module);
  std::map<uint32_t, uint32_t> ids, type_sizes, sizes;
  for (size_t at = header_words; at < words.size();) {
    const size_t count = words[at] >> 16;
    require(count > 0 && count <= words.size() - at, CL_INVALID_VALUE,
            "il is malformed: the instruction at word {} claims {} words", at, count);
    const uint32_t opcode = words[at] & 0xffff;
    const auto operands = std::span(words).subspan(at + 1, count - 1);
    at += count;

    const bool is_constant = opcode >= spec_constant_true && opcode <= spec_constant;
    if (opcode == decorate && operands.size() >= 3 && operands[1] == decoration_spec_id)
      ids[operands[0]] = operands[2];
    else if (opcode == type_bool && !operands.empty())
      type_sizes[operands[0]] = 1;
    else if ((opcode == type_int || opcode == type_float) && operands.size() >= 2)
      type_sizes[operands[0]] = operands[1] / 8;
    else if (is_constant && operands.size() >= 2 && ids.contains(operands[1]))
      sizes[ids[operands[1]]] = type_sizes[operands[0]];
  }
  return sizes;
}

} // namespace weft

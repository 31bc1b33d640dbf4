#include "compiler/frontend/spirv_constants.hpp"

#include "compiler/common/compile_error.hpp"

#include <llvm/ADT/bit.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

namespace weft::compiler {

namespace {

constexpr uint32_t magic = 0x07230203;
constexpr size_t header_words = 5;
constexpr uint32_t spec_id_decoration = 1;

enum Opcode : uint16_t { spec_true = 48, spec_false = 49, spec_constant = 50, decorate = 71 };

std::vector<uint32_t> words_of(const Bytes& spirv) {
  if (spirv.size() % 4 != 0 || spirv.size() < header_words * 4)
    throw CompileError("error: the SPIR-V module is truncated");
  std::vector<uint32_t> words(spirv.size() / 4);
  std::memcpy(words.data(), spirv.data(), spirv.size());
  if (words[0] == llvm::byteswap(magic))
    std::ranges::transform(words, words.begin(), llvm::byteswap<uint32_t>);
  if (words[0] != magic)
    throw CompileError("error: the module is not SPIR-V");
  return words;
}

void set_default(std::span<uint32_t> instruction, const Bytes& value) {
  if (static_cast<uint16_t>(instruction[0]) == spec_constant) {
    const std::span<uint32_t> literal = instruction.subspan(3);
    std::ranges::fill(literal, 0);
    std::memcpy(literal.data(), value.data(), std::min(value.size(), literal.size_bytes()));
  } else {
    const bool truth = value.find_first_not_of('\0') != Bytes::npos;
    instruction[0] = instruction.size() << 16 | (truth ? spec_true : spec_false);
  }
}

} // namespace

Bytes specialise(const Bytes& spirv, const std::map<uint32_t, Bytes>& values) {
  std::vector<uint32_t> words = words_of(spirv);
  std::map<uint32_t, const Bytes*> by_result;
  for (std::span<uint32_t> rest = std::span(words).subspan(header_words); !rest.empty();) {
    const size_t length = rest[0] >> 16;
    const uint16_t opcode = rest[0];
    if (length == 0 || length > rest.size())
      throw CompileError("error: an instruction of the SPIR-V module has a wrong length");
    if (opcode == decorate && length == 4 && rest[2] == spec_id_decoration &&
        values.contains(rest[3]))
      by_result[rest[1]] = &values.at(rest[3]);
    if (opcode >= spec_true && opcode <= spec_constant && length >= 3 &&
        by_result.contains(rest[2]))
      set_default(rest.first(length), *by_result[rest[2]]);
    rest = rest.subspan(length);
  }
  return {reinterpret_cast<const char*>(words.data()), spirv.size()};
}

} // namespace weft::compiler

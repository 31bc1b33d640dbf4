#define SPV_ENABLE_UTILITY_CODE
#include "compiler/frontend/spirv/module.hpp"

#include "compiler/common/compile_error.hpp"

#include <algorithm>
#include <cstring>

namespace weft::compiler::spirv {
namespace {

constexpr size_t bound_word = 3;
constexpr size_t header_words = 5;
constexpr std::string_view opencl_set = "OpenCL.std";

} // namespace

std::string Instruction::text(size_t first) const {
  const auto* start = reinterpret_cast<const char*>(&operands.at(first));
  return {start, strnlen(start, (operands.size() - first) * sizeof(uint32_t))};
}

void malformed(const std::string& fault) {
  throw CompileError("error: the SPIR-V module is malformed: " + fault);
}

Module::Module(const Bytes& bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  if (bytes.size() % sizeof(uint32_t) != 0 || words.size() < header_words)
    malformed("it is truncated");
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber)
    malformed("it does not begin with the magic number");
  header_.assign(words.begin(), words.begin() + header_words);

  for (auto rest = std::span(words).subspan(header_words); !rest.empty();) {
    const size_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size())
      malformed("an instruction has a wrong length");
    Instruction instruction{static_cast<Op>(rest[0] & spv::OpCodeMask),
                            {&rest[0] + 1, &rest[0] + length}};
    rest = rest.subspan(length);
    auto& part = instruction.op == Op::OpFunction || !code.empty() ? code : declarations;
    define(part.emplace_back(std::move(instruction)));
  }
}

Bytes Module::bytes() const {
  Words words = header_;
  for (const auto* part : {&declarations, &code}) {
    for (const auto& [op, operands] : *part) {
      words.push_back((operands.size() + 1) << spv::WordCountShift | static_cast<uint32_t>(op));
      words.insert(words.end(), operands.begin(), operands.end());
    }
  }
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

Id Module::fresh_id() {
  return header_[bound_word]++;
}

void Module::define(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  bool has_result = false, has_type = false;
  spv::HasResultAndType(op, &has_result, &has_type);
  if (!has_result)
    return;
  const Id id = operands.at(has_type ? 1 : 0);
  if (id >= header_[bound_word])
    malformed("the id " + std::to_string(id) + " is beyond the header's bound");
  if (has_type)
    types_[id] = operands[0];
  if (!code.empty() && op != Op::OpFunction)
    return;
  declared_.try_emplace(id, instruction);
  if (op == Op::OpTypeInt || op == Op::OpTypeVector || op == Op::OpTypePointer)
    shared_.try_emplace({op, {operands.at(1), operands.at(2)}}, id);
  if (op == Op::OpExtInstImport && instruction.text(1) == opencl_set)
    opencl_instructions_ = id;
}

Id Module::element_of(Id type) const {
  const auto& [op, operands] = declaration_of(type);
  return op == Op::OpTypeVector ? operands.at(1) : type;
}

uint32_t Module::components_of(Id type) const {
  const auto& [op, operands] = declaration_of(type);
  return op == Op::OpTypeVector ? operands.at(2) : 1;
}

Id Module::integer_type(uint32_t bits, uint32_t components) {
  return vector_type(declare(Op::OpTypeInt, {bits, 0}), components);
}

Id Module::vector_type(Id element, uint32_t components) {
  return components == 1 ? element : declare(Op::OpTypeVector, {element, components});
}

Id Module::integer_constant(uint32_t bits, uint32_t value) {
  const Id type = integer_type(bits);
  return declare(Op::OpConstant, bits == 64 ? Words{type, value, 0} : Words{type, value});
}

Id Module::opencl_instructions() {
  if (opencl_instructions_ != 0)
    return opencl_instructions_;
  Words operands(2 + opencl_set.size() / sizeof(uint32_t));
  operands[0] = opencl_instructions_ = fresh_id();
  std::memcpy(&operands[1], opencl_set.data(), opencl_set.size());
  declarations.insert(std::ranges::find(declarations, Op::OpMemoryModel, &Instruction::op),
                      {Op::OpExtInstImport, operands});
  return opencl_instructions_;
}

Id Module::declare(Op op, const Words& operands) {
  Id& id = shared_[{op, operands}];
  if (id != 0)
    return id;
  id = fresh_id();
  Instruction& declaration = declarations.emplace_back(op, operands);
  const bool has_type = op == Op::OpConstant || op == Op::OpConstantNull;
  declaration.operands.insert(declaration.operands.begin() + (has_type ? 1 : 0), id);
  declared_.try_emplace(id, declaration);
  if (has_type)
    types_[id] = operands[0];
  return id;
}

} // namespace weft::compiler::spirv

#include "compiler/frontend/spirv/host_access.hpp"

#include <cstring>

namespace weft::compiler::spirv {
namespace {

// Of SPV_INTEL_global_variable_decorations, and of its successor for host access alone.
constexpr uint32_t first_decoration = 6147;
constexpr uint32_t later_decoration = 6188;

bool is_host_access(const Instruction& instruction) {
  const auto& [op, operands] = instruction;
  return (op == Op::OpDecorate || op == Op::OpDecorateString) &&
         (operands.at(1) == first_decoration || operands[1] == later_decoration);
}

NamedVariable read_access(const Instruction& decoration) {
  constexpr uint32_t read = 1, write = 2;
  // The first numbering counts read, write, both and then none.
  const uint32_t access =
      decoration.operands.at(2) + (decoration.operands[1] == first_decoration ? 1 : 0);
  return {.name = decoration.text(3),
          .host_reads = (access & read) != 0,
          .host_writes = (access & write) != 0};
}

Instruction naming(Id id, const std::string& name) {
  Words operands(2 + name.size() / sizeof(uint32_t));
  operands[0] = id;
  std::memcpy(&operands[1], name.data(), name.size());
  return {Op::OpName, operands};
}

} // namespace

std::map<std::string, NamedVariable> take_host_access(Module& module) {
  std::map<Id, std::string> symbols;
  for (const Instruction& instruction : module.declarations)
    if (instruction.decorates_with(spv::Decoration::LinkageAttributes))
      symbols[instruction.operands[0]] = instruction.text(2);

  std::map<std::string, NamedVariable> variables;
  std::map<Id, std::string> renamed;
  for (const Instruction& instruction : module.declarations) {
    if (!is_host_access(instruction))
      continue;
    const Id id = instruction.operands[0];
    if (!symbols.contains(id))
      symbols[id] = renamed[id] = "weft.host_variable." + std::to_string(id);
    variables[symbols[id]] = read_access(instruction);
  }
  std::erase_if(module.declarations, [&](const Instruction& instruction) {
    return instruction.op == Op::OpName && renamed.contains(instruction.operands.at(0));
  });
  // A name may stand wherever its decoration did, as far as the reader cares.
  for (Instruction& instruction : module.declarations)
    if (is_host_access(instruction) && renamed.contains(instruction.operands[0]))
      instruction = naming(instruction.operands[0], renamed[instruction.operands[0]]);
  std::erase_if(module.declarations, is_host_access);
  return variables;
}

} // namespace weft::compiler::spirv

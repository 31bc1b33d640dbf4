#include "compiler/frontend/spirv/annotations.hpp"

#include <set>

namespace weft::compiler::spirv {
namespace {

void drop_misleading_names(Module& module) {
  std::set<std::string> taken{"printf"};
  std::set<Id> named;
  for (const Instruction& instruction : module.declarations) {
    const bool is_entry = instruction.op == Op::OpEntryPoint;
    if (is_entry || instruction.decorates_with(spv::Decoration::LinkageAttributes)) {
      named.insert(instruction.operands.at(is_entry ? 1 : 0));
      taken.insert(instruction.text(2));
    }
  }
  std::erase_if(module.declarations, [&](const Instruction& instruction) {
    if (instruction.op != Op::OpName || !module.is_declared(instruction.operands.at(0)))
      return false;
    const Id id = instruction.operands[0];
    const Op named_thing = module.declaration_of(id).op;
    const std::string name = instruction.text(1);
    return (named_thing == Op::OpFunction || named_thing == Op::OpVariable) &&
           (named.contains(id) || name.starts_with("llvm.") || name.starts_with("spirv.") ||
            !taken.insert(name).second);
  });
}

/// Those of the sets whose names begin with "NonSemantic.", except for debugging information.
void drop_non_semantic_instructions(Module& module) {
  std::set<Id> sets;
  std::erase_if(module.declarations, [&](const Instruction& instruction) {
    return instruction.op == Op::OpExtInstImport &&
           instruction.text(1).starts_with("NonSemantic.") &&
           !instruction.text(1).starts_with("NonSemantic.Shader.DebugInfo.") &&
           sets.insert(instruction.operands[0]).second;
  });
  for (auto* part : {&module.declarations, &module.code})
    std::erase_if(*part, [&](const Instruction& instruction) {
      return instruction.op == Op::OpExtInst && sets.contains(instruction.operands.at(2));
    });
}

} // namespace

void drop_harmful_remarks(Module& module) {
  drop_misleading_names(module);
  drop_non_semantic_instructions(module);
  for (auto& [op, operands] : module.declarations)
    if (op == Op::OpSource)
      operands.resize(2); // The language and its version, without the text
  std::erase_if(module.declarations, [](const Instruction& instruction) {
    static const std::set remarks{Op::OpNop,
                                  Op::OpNoLine,
                                  Op::OpSourceContinued,
                                  Op::OpSourceExtension,
                                  Op::OpDecorateString,
                                  Op::OpMemberDecorateString};
    return remarks.contains(instruction.op);
  });

  bool in_body = false;
  std::erase_if(module.code, [&](const Instruction& instruction) {
    const Op op = instruction.op;
    in_body = op == Op::OpLabel || (in_body && op != Op::OpFunctionEnd);
    if (in_body || op == Op::OpFunction || op == Op::OpFunctionParameter || op == Op::OpFunctionEnd)
      return false;
    if (op != Op::OpLine && op != Op::OpNoLine && op != Op::OpNop && op != Op::OpExtInst)
      malformed("an instruction lies outside the blocks of a function");
    return true;
  });
}

std::map<std::string, std::string> take_further_kernel_names(Module& module) {
  std::map<Id, std::string> first_names;
  std::map<std::string, std::string> further;
  std::erase_if(module.declarations, [&](const Instruction& instruction) {
    if (instruction.op != Op::OpEntryPoint)
      return false;
    const auto [first, is_first] =
        first_names.try_emplace(instruction.operands.at(1), instruction.text(2));
    if (!is_first)
      further[instruction.text(2)] = first->second;
    return !is_first;
  });
  return further;
}

} // namespace weft::compiler::spirv

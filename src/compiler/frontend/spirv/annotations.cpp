#include "compiler/frontend/spirv/annotations.hpp"

#include <cstring>
#include <set>

namespace weft::compiler::spirv {
namespace {

bool is_decoration(const Instruction& instruction, spv::Decoration decoration) {
  return instruction.op == Op::OpDecorate &&
         instruction.operands.at(1) == static_cast<uint32_t>(decoration);
}

void set_default(Instruction& constant, Bytes value) {
  if (constant.op == Op::OpSpecConstant) {
    value.resize((constant.operands.size() - 2) * sizeof(uint32_t));
    std::memcpy(constant.operands.data() + 2, value.data(), value.size());
  } else {
    constant.op = value.find_first_not_of('\0') == Bytes::npos ? Op::OpSpecConstantFalse
                                                               : Op::OpSpecConstantTrue;
  }
}

void drop_misleading_names(Module& module) {
  std::set<std::string> taken{"printf"};
  std::set<Id> named;
  for (const Instruction& instruction : module.declarations) {
    const bool is_entry = instruction.op == Op::OpEntryPoint;
    if (is_entry || is_decoration(instruction, spv::Decoration::LinkageAttributes)) {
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

void specialise(Module& module, const std::map<uint32_t, Bytes>& values) {
  std::map<Id, Bytes> defaults;
  for (Instruction& instruction : module.declarations) {
    const auto& [op, operands] = instruction;
    if (is_decoration(instruction, spv::Decoration::SpecId) && values.contains(operands.at(2)))
      defaults[operands[0]] = values.at(operands[2]);
    if (op >= Op::OpSpecConstantTrue && op <= Op::OpSpecConstant && defaults.contains(operands[1]))
      set_default(instruction, defaults[operands[1]]);
  }
}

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

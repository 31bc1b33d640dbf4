#include "compiler/frontend/spirv/built_in_variables.hpp"

#include "compiler/frontend/spirv/rewriter.hpp"

#include <algorithm>

namespace weft::compiler::spirv {
namespace {

constexpr auto input_storage = static_cast<uint32_t>(spv::StorageClass::Input);
constexpr auto private_storage = static_cast<uint32_t>(spv::StorageClass::Function);

/// The operands that may be a pointer which is not just loaded from. All are ids.
std::span<Id> pointer_operands(Instruction& instruction) {
  const std::span operands(instruction.operands);
  switch (instruction.op) {
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
  case Op::OpBitcast:
  case Op::OpPtrCastToGeneric:
  case Op::OpConvertPtrToU:
  case Op::OpCopyObject:
  case Op::OpSelect:
  case Op::OpPhi:
  case Op::OpFunctionCall:
    return operands;
  case Op::OpStore:
  case Op::OpCopyMemory:
  case Op::OpCopyMemorySized:
    return operands.first(std::min<size_t>(operands.size(), 2));
  default:
    return {};
  }
}

class Copier final : public Rewriter {
public:
  explicit Copier(Module& module) : Rewriter(module) {
    Id function = 0;
    for (Instruction& instruction : module.code) {
      if (instruction.op == Op::OpFunction)
        function = instruction.operands[1];
      for (Id& operand : pointer_operands(instruction))
        if (is_input(operand))
          operand = copies_[function].try_emplace(operand, module.fresh_id()).first->second;
    }
  }

  bool has_work() const { return !copies_.empty(); }

private:
  bool is_input(Id id) const {
    return module_.is_declared(id) && module_.declaration_of(id).op == Op::OpVariable &&
           module_.declaration_of(id).operands.at(2) == input_storage;
  }

  void take(Instruction& instruction) override {
    emit(instruction);
    if (instruction.op == Op::OpFunction)
      function_ = instruction.operands[1];
    if (instruction.op != Op::OpLabel)
      return;
    for (const auto& [variable, copy] : copies_[function_]) {
      const Id pointer = module_.type_of(variable);
      const Id type = module_.declaration_of(pointer).operands.at(2);
      emit({Op::OpVariable, {pointer, copy, private_storage}});
      emit({Op::OpStore, {copy, compute(Op::OpLoad, type, {variable})}});
    }
    copies_.erase(function_);
  }

  std::map<Id, std::map<Id, Id>> copies_; ///< By function and variable
  Id function_ = 0;
};

} // namespace

void copy_built_in_variables(Module& module) {
  Copier copier(module);
  if (!copier.has_work())
    return;
  copier.run();
  // The reader takes a variable's storage class from the variable itself.
  for (auto& [op, operands] : module.declarations)
    if (op == Op::OpTypePointer && operands[1] == input_storage)
      operands[1] = private_storage;
}

void merge_built_in_variables(Module& module) {
  std::map<std::pair<uint32_t, Id>, Id> first_of_kind; // By built-in and type
  std::map<Id, Id> repeats;
  for (const Instruction& instruction : module.declarations) {
    if (!instruction.decorates_with(spv::Decoration::BuiltIn))
      continue;
    const Id id = instruction.operands[0];
    const Id first = first_of_kind.try_emplace({instruction.operands.at(2), module.type_of(id)}, id)
                         .first->second;
    if (first != id)
      repeats[id] = first;
  }
  if (repeats.empty())
    return;
  const auto redirect = [&](Id& id) { id = repeats.contains(id) ? repeats[id] : id; };
  for (Instruction& instruction : module.code) {
    std::ranges::for_each(pointer_operands(instruction), redirect);
    if (instruction.op == Op::OpLoad)
      redirect(instruction.operands.at(2));
  }
  for (Instruction& instruction : module.declarations)
    if (instruction.op == Op::OpEntryPoint) {
      const size_t interface = 3 + instruction.text(2).size() / sizeof(uint32_t);
      for (size_t index = interface; index < instruction.operands.size(); ++index)
        redirect(instruction.operands[index]);
    }
  std::erase_if(module.declarations, [&](const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    return (op == Op::OpVariable || op == Op::OpName || op == Op::OpDecorate) &&
           repeats.contains(operands.at(op == Op::OpVariable ? 1 : 0));
  });
}

} // namespace weft::compiler::spirv

#include "compiler/cpu/scalar/dissolve_groups.hpp"

#include "compiler/cpu/ir/item.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Each lane has a copy, and together they should stay in the cache.
constexpr uint64_t most_local_bytes = 4096;

/// Adds the addresses that are made from `pointer`.
bool is_only_accessed(Value& pointer, SmallVectorImpl<Value*>& steps) {
  return all_of(pointer.uses(), [&](const Use& use) {
    auto* const user = dyn_cast<Instruction>(use.getUser());
    if (isa_and_present<GetElementPtrInst>(user))
      return is_only_accessed(*steps.emplace_back(user), steps);
    return isa_and_present<LoadInst, StoreInst>(user) && !user->isAtomic() &&
           use.getOperandNo() == (isa<StoreInst>(user) ? 1 : 0);
  });
}

} // namespace

void dissolve_groups(LoweredKernel& kernel) {
  if (kernel.info.uses_sub_groups || kernel.info.local_memory > most_local_bytes ||
      std::ranges::count(kernel.info.arguments, ArgumentInfo::Kind::local, &ArgumentInfo::kind) !=
          0)
    return;
  SmallVector<GlobalVariable*> variables;
  SmallVector<Value*> steps;
  for (GlobalVariable& variable : kernel.module->globals())
    if (variable.getAddressSpace() == local_space) {
      convertUsersOfConstantsToInstructions({variables.emplace_back(&variable)});
      variable.removeDeadConstantUsers();
      if (!is_only_accessed(variable, steps))
        return;
    }

  IRBuilder<> builder(&kernel.function->front().front());
  for (Value* step : steps)
    step->mutateType(builder.getPtrTy());
  for (GlobalVariable* variable : variables) {
    AllocaInst* const own =
        builder.CreateAlloca(variable->getValueType(), nullptr, variable->getName());
    own->setAlignment(variable->getPointerAlignment(kernel.module->getDataLayout()));
    for (Use& use : make_early_inc_range(variable->uses()))
      use.set(own);
    variable->eraseFromParent();
  }
  for (Instruction& instruction : make_early_inc_range(instructions(kernel.function)))
    if (special_call(instruction) == Special::barrier)
      instruction.eraseFromParent();
  kernel.info.local_memory = 0;
}

} // namespace weft::compiler::cpu

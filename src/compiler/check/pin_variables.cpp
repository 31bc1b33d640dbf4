#include "compiler/check/pin_variables.hpp"

#include "compiler/check/track_private.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

/// Lowering must still find the format of a printf behind a variable.
bool points_to_string(const AllocaInst& variable) {
  return any_of(variable.users(), [](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    const auto* global =
        store ? dyn_cast<GlobalVariable>(store->getValueOperand()->stripPointerCasts()) : nullptr;
    return global && global->isConstant() && global->hasPrivateLinkage();
  });
}

} // namespace

void pin_variables(Function& function, bool for_debugger) {
  for (Instruction& instruction : instructions(function)) {
    auto* const variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable)
      continue;
    if (variable->getAllocatedType()->isAggregateType() ||
        ((is_tracked(*variable) || (for_debugger && !findDVRDeclares(variable).empty())) &&
         !points_to_string(*variable))) {
      IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      if (variable->getParent() != &function.getEntryBlock() ||
          !variable->comesBefore(&*builder.GetInsertPoint()))
        builder.SetInsertPoint(variable->getNextNode());
      builder.CreateIntrinsic(Intrinsic::fake_use,
                              {builder.CreatePtrToInt(variable, builder.getInt64Ty())});
    }
  }
}

void unpin_variables(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (const auto* call = dyn_cast<IntrinsicInst>(&instruction))
      if (call->getIntrinsicID() == Intrinsic::fake_use && call->arg_size() == 1)
        instruction.eraseFromParent();
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (isa<PtrToIntInst>(instruction) && instruction.use_empty())
      instruction.eraseFromParent();
}

void drop_lifetimes(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
}

} // namespace weft::compiler::check

#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

constexpr StringLiteral marker_name = "weft.variable";

using Values = SmallPtrSet<const Value*, 32>;

bool is_approximation(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
  return name.consume_front("llvm.nvvm.") &&
         (name.contains(".approx") || name.starts_with("div.full"));
}

bool is_among(const Value* value, const Values& constants) {
  return isa<Constant>(value) || constants.contains(value);
}

/// Whether the result is constant once the operands are.
bool can_fold(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction))
    return !call->arg_empty() && call->getCalledFunction() &&
           (call->getCalledFunction()->getName().starts_with("llvm.") ||
            call->getCalledFunction()->getName() == marker_name);
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return load->getPointerAddressSpace() != local_space;
  return !isa<AllocaInst, PHINode>(instruction) && !instruction.mayHaveSideEffects();
}

/// With `on_some_path`, a phi counts if one of its values does, as in a loop's first trip.
Values find_constants(Function& function, bool on_some_path) {
  Values constants;
  const auto is_constant = [&](const Value* value) { return is_among(value, constants); };
  const ReversePostOrderTraversal<Function*> blocks(&function);
  for (BasicBlock* block : blocks)
    for (const Instruction& instruction : *block)
      if (isa<PHINode>(instruction)
              ? on_some_path && any_of(instruction.operand_values(), is_constant)
              : can_fold(instruction) && all_of(instruction.operand_values(), is_constant))
        constants.insert(&instruction);
  return constants;
}

} // namespace

void mark_variable_operands(Function& function) {
  const Values constants = find_constants(function, false);
  for (Instruction& instruction : instructions(function)) {
    if (!is_approximation(instruction))
      continue;
    // Of a division, only the divisor goes through an approximation.
    Use& operand = *std::prev(cast<CallInst>(instruction).arg_end());
    Type* const type = operand->getType();
    if (type->isFloatTy() && !is_among(operand, constants))
      operand = IRBuilder<>(&instruction)
                    .CreateCall(pure_placeholder(*function.getParent(), marker_name, type, type),
                                operand.get());
  }
}

void keep_operands_variable(Function& function) {
  const Function* const marker = function.getParent()->getFunction(marker_name);
  if (!marker)
    return;
  const Values constants = find_constants(function, true);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* const call = dyn_cast<CallInst>(&instruction);
    if (!call || call->getCalledFunction() != marker)
      continue;
    Value* operand = call->getArgOperand(0);
    if (constants.contains(call)) {
      IRBuilder<> builder(call);
      Value* const zero = read_header(builder, builder.getInt32Ty(), offsetof(GridHeader, zero));
      operand = builder.CreateBitCast(
          builder.CreateXor(builder.CreateBitCast(operand, zero->getType()), zero),
          call->getType());
    }
    call->replaceAllUsesWith(operand);
    call->eraseFromParent();
  }
}

} // namespace weft::compiler::ptx

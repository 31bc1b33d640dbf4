#include "compiler/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

constexpr unsigned deepest_look = 4;

bool is_sum(const Value* value) {
  const auto* operation = dyn_cast<BinaryOperator>(value);
  return operation &&
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Xor, Instruction::Or},
                      operation->getOpcode());
}

bool keeps_sign(const Instruction& operation) {
  return isa<OverflowingBinaryOperator>(operation) && operation.hasNoSignedWrap();
}

void hide(Use& narrow, bool is_signed, unsigned depth) {
  auto* const operation = dyn_cast<Instruction>(narrow);
  if (!operation || depth == 0)
    return;
  const bool cuts_sum = isa<TruncInst>(operation) && is_sum(operation->getOperand(0));
  const bool is_plain_sum = is_sum(operation) && operation->getOpcode() != Instruction::Or;
  if (cuts_sum || (is_signed && is_plain_sum && !keeps_sign(*operation)))
    narrow.set(IRBuilder<>(cast<Instruction>(narrow.getUser())).CreateFreeze(operation));
  else if (isa<BinaryOperator>(operation))
    for (Use& operand : operation->operands())
      hide(operand, is_signed && keeps_sign(*operation), depth - 1);
}

} // namespace

void hide_wrapping_indices(Function& function) {
  for (Instruction& extension : instructions(function))
    if (isa<SExtInst, ZExtInst>(extension))
      hide(extension.getOperandUse(0), isa<SExtInst>(extension), deepest_look);
}

} // namespace weft::compiler::ptx

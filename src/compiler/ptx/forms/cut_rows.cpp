#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/positions.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::ptx {

using namespace llvm;
using namespace PatternMatch;

namespace {

/// A shorter row would not fill a warp.
constexpr uint64_t shortest_row = 32;
constexpr uint64_t fewest_rows = 8;

/// Zero unless it divides the position by a constant. Neither is negative, so signs do not matter.
uint64_t divisor_of(Instruction& instruction) {
  Value* position = nullptr;
  const APInt* divisor = nullptr;
  const bool divides =
      instruction.isIntDivRem() &&
      match(&instruction, m_BinOp(m_ZExtOrSExtOrSelf(m_Value(position)), m_APInt(divisor)));
  return divides && dimension_of(position) == 0U ? divisor->getLimitedValue() : 0;
}

} // namespace

uint32_t cut_rows(Function& entry, uint64_t items) {
  uint64_t length = 0;
  for (Instruction& instruction : instructions(entry))
    if (const uint64_t divisor = divisor_of(instruction);
        divisor >= shortest_row && divisor <= items / fewest_rows && (!length || divisor < length))
      length = divisor;
  if (length == 0)
    return 0;

  const SmallVector<CallInst*> flat = positions_in(entry, 0);
  IRBuilder<> builder(&*entry.front().getFirstNonPHIOrDbgOrAlloca());
  Value* const column = item_position(builder, 0, length);
  Value* const row = item_position(builder, 1, items / length);
  Value* const position = builder.CreateAdd(
      builder.CreateMul(row, builder.getInt32(length), "", true, true), column, "", true, true);
  for (Instruction& division : make_early_inc_range(instructions(entry))) {
    if (divisor_of(division) != length)
      continue;
    const bool is_remainder =
        is_contained({Instruction::URem, Instruction::SRem}, division.getOpcode());
    division.replaceAllUsesWith(
        IRBuilder<>(&division).CreateZExt(is_remainder ? column : row, division.getType()));
    division.eraseFromParent();
  }
  for (CallInst* old : flat) {
    old->replaceAllUsesWith(position);
    old->eraseFromParent();
  }
  return length;
}

} // namespace weft::compiler::ptx

#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/prepare/precheck.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {

using namespace llvm;

bool assume_one_row(Function& region, const Layout& layout) {
  if (none_of(instructions(region), [](const Instruction& each) { return each.isIntDivRem(); }))
    return false;
  const Shapes shapes(region, layout.width);
  const DenseSet<const Value*> indices = find_indices(region);
  const DenseSet<const Value*> per_row = find_per_part_values(region, shapes, 1);
  Precheck check(region);
  SmallVector<Instruction*> divisions;
  for (Instruction& instruction : instructions(region))
    if (instruction.isIntDivRem() && indices.contains(&instruction) &&
        shapes[&instruction].kind == Shape::guessed &&
        shapes[instruction.getOperand(0)].is_exact() &&
        shapes[instruction.getOperand(1)].is_uniform() && !per_row.contains(&instruction) &&
        check.can_hoist(&instruction))
      divisions.push_back(&instruction);

  DenseMap<std::pair<Value*, Value*>, std::pair<Value*, Value*>> made;
  for (Instruction* division : divisions) {
    IRBuilder<>& builder = check.hoist(division->getOperand(0));
    check.hoist(division->getOperand(1));
    auto& [row, column] = made[{division->getOperand(0), division->getOperand(1)}];
    if (!row) {
      Value *id = builder.CreateFreeze(division->getOperand(0)),
            *length = builder.CreateFreeze(division->getOperand(1));
      Value* const one = ConstantInt::get(id->getType(), 1);
      length = builder.CreateBinaryIntrinsic(Intrinsic::smax, length, one);
      check.require(builder.CreateICmpEQ(length, division->getOperand(1)), true);
      // Neither is negative, so signs make no difference, and the product cannot wrap far.
      check.require(builder.CreateIsNotNeg(id), true);
      row = builder.CreateUDiv(call_special(builder, Special::first, id), length);
      column = builder.CreateSub(id, builder.CreateMul(row, length));
      check.require(builder.CreateICmpULT(column, length), true);
    }
    const bool is_quotient =
        is_contained({Instruction::UDiv, Instruction::SDiv}, division->getOpcode());
    division->replaceAllUsesWith(is_quotient ? row : column);
  }
  for (Instruction* division : divisions)
    division->eraseFromParent();
  return check.finish();
}

bool assume_shapes(Function& region, const Layout& layout) {
  const Shapes shapes(region, layout.width);
  const DenseSet<const Value*> indices = find_indices(region);
  Precheck check(region);
  const auto makes_guess = [&](const Instruction& instruction) {
    return shapes[&instruction].kind == Shape::guessed && instruction.getType()->isIntegerTy() &&
           (isa<SelectInst, MinMaxIntrinsic, SaturatingInst>(instruction) ||
            none_of(instruction.operand_values(),
                    [&](const Value* operand) { return shapes[operand].kind == Shape::guessed; }));
  };
  SmallVector<Instruction*> guesses;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&region))
    for (Instruction& instruction : *block)
      if (indices.contains(&instruction) && makes_guess(instruction) &&
          check.can_hoist(&instruction))
        guesses.push_back(&instruction);

  for (Instruction* guess : guesses) {
    check.hoist(guess);
    IRBuilder<> builder(guess->getNextNode());
    // Poison in the first lane, which may have no use for the value, must not reach the others.
    Value* const frozen = builder.CreateFreeze(guess);
    guess->replaceUsesWithIf(call_special(builder, Special::settled, frozen),
                             [&](const Use& use) { return use.getUser() != frozen; });
    check.require(call_special(builder, Special::follows, frozen), true);
  }
  return check.finish();
}

} // namespace weft::compiler::cpu

#include "compiler/cpu/analysis/shapes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <numeric>

namespace weft::compiler::cpu {

using namespace llvm;

Shape join(const Shape& first, const Shape& second) {
  if (first.kind == Shape::unknown || second.kind == Shape::unknown)
    return first.kind == Shape::unknown ? second : first;
  if (first.kind == Shape::varying || second.kind == Shape::varying ||
      first.offsets != second.offsets)
    return {.kind = Shape::varying};
  const uint8_t bits = std::min<int>(
      {first.known_bits, second.known_bits, llvm::countr_zero(first.residue ^ second.residue)});
  return {std::max(first.kind, second.kind), bits, first.residue & maskTrailingOnes<uint64_t>(bits),
          first.offsets};
}

Shapes::Shapes(Function& region, unsigned width) {
  Shape consecutive{.kind = Shape::exact, .offsets = Offsets(width > 1 ? width : 0)};
  std::iota(consecutive.offsets.begin(), consecutive.offsets.end(), 0);
  shapes_[parameter(region, Parameter::item)] = consecutive;
  consecutive.known_bits = Log2_32(width);
  shapes_[parameter(region, Parameter::x)] = consecutive;
  for (const Instruction& instruction : instructions(region))
    shapes_[&instruction] = {};

  const ReversePostOrderTraversal<Function*> order(&region);
  SmallPtrSet<const Instruction*, 32> stale;
  for (bool first_sweep = true; first_sweep || !stale.empty(); first_sweep = false) {
    for (const BasicBlock* block : order) {
      for (const Instruction& instruction : *block) {
        if (!stale.erase(&instruction) && !first_sweep)
          continue;
        Shape& shape = shapes_[&instruction];
        Shape wider = join(shape, derive_shape(instruction, *this, width));
        if (wider == shape)
          continue;
        shape = std::move(wider);
        for (const User* user : instruction.users())
          if (!first_sweep || isa<PHINode>(user))
            stale.insert(cast<Instruction>(user));
      }
    }
  }
}

const Shape& Shapes::operator[](const Value* value) const {
  const auto found = shapes_.find(value);
  return found == shapes_.end() ? uniform_ : found->second;
}

Value* mask_of(const BasicBlock& block) {
  const Instruction& first = *block.getFirstNonPHIIt();
  return special_call(first) == Special::mask ? first.getOperand(0) : nullptr;
}

DenseSet<const Value*> find_per_part_values(Function& region, const Shapes& shapes,
                                            unsigned part_dimension) {
  DenseSet<const Value*> found;
  SmallVector<const Value*> pending{parameter(region, Parameter::item),
                                    parameter(region, Parameter::x, part_dimension)};
  for (const Instruction& instruction : instructions(region))
    if (differs_by_nature(instruction))
      pending.push_back(&instruction);

  const auto obeys_mask = [&](const Instruction& instruction) {
    return (instruction.mayReadOrWriteMemory() || instruction.isIntDivRem()) &&
           any_of(instruction.operand_values(),
                  [&](const Value* operand) { return !shapes[operand].is_uniform(); });
  };
  while (!pending.empty()) {
    const Value* const value = pending.pop_back_val();
    if (special_call(*value) == Special::any || !found.insert(value).second)
      continue;
    append_range(pending, value->users());
    if (special_call(*value) == Special::mask)
      for (const Instruction& instruction : *cast<Instruction>(value)->getParent())
        if (obeys_mask(instruction))
          pending.push_back(&instruction);
  }
  return found;
}

} // namespace weft::compiler::cpu

#include "compiler/cpu/analysis/shapes.hpp"

#include "compiler/cpu/analysis/shape_rules.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <numeric>

namespace weft::compiler::cpu {

using namespace llvm;

Shapes::Shapes(Function& region, unsigned width) {
  Shape consecutive{.kind = Shape::exact, .offsets = Offsets(width > 1 ? width : 0)};
  std::iota(consecutive.offsets.begin(), consecutive.offsets.end(), 0);
  shapes_[parameter(region, Parameter::item)] = consecutive;
  consecutive.known_bits = Log2_32(width);
  shapes_[parameter(region, Parameter::x)] = consecutive;
  for (const Argument& own : own_parameters(region)) {
    const LaneStride stride = lane_stride(own);
    Shape& shape = shapes_[&own] = {.kind = stride ? Shape::exact : Shape::varying};
    for (unsigned lane = 0; stride.value_or(0) != 0 && lane < width; ++lane)
      shape.offsets.push_back(*stride * lane);
  }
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
        Shape wider = rules::join(shape, derive_shape(instruction, *this, width));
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

DenseSet<const Value*> find_bases_in_doubt(Function& region, const Shapes& shapes) {
  const auto has_base = [&](const Value* value) {
    return shapes[value].is_exact() && !shapes[value].is_uniform();
  };
  SmallVector<const Value*> pending;
  for (const Instruction& user : instructions(region)) {
    if (has_base(&user) && !isa<FreezeInst>(user))
      continue;
    const bool in_every_lane = isa<LoadInst, StoreInst>(user) && !mask_of(*user.getParent());
    for (const Use& use : user.operands())
      if (!in_every_lane || (isa<StoreInst>(user) && use.getOperandNo() == 0))
        pending.push_back(use);
  }
  DenseSet<const Value*> found;
  while (!pending.empty()) {
    const auto* value = dyn_cast<Instruction>(pending.pop_back_val());
    if (value && has_base(value) && found.insert(value).second)
      append_range(pending, value->operand_values());
  }
  return found;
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
    if (speaks_for_all(*value) || !found.insert(value).second)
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

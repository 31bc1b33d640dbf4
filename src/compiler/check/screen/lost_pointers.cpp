#include "compiler/check/screen/lost_pointers.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

/// Each is a branch at every access through such a pointer.
constexpr size_t most_objects = 8;

bool may_point_to(const Value& pointer, const Value& start) {
  const unsigned own = pointer.getType()->getPointerAddressSpace(),
                 other = start.getType()->getPointerAddressSpace();
  return own == other || (own == generic_space && other != constant_space);
}

} // namespace

LostPointers::LostPointers(Function& kernel, Provenance& provenance,
                           const std::vector<Value*>& starts) {
  SmallVector<Value*> pointers;
  for (Instruction& instruction : instructions(kernel))
    for (const Use& operand : instruction.operands()) {
      const bool leaves = isa<PtrToIntInst>(instruction) ||
                          (isa<StoreInst>(instruction) && operand.getOperandNo() == 0);
      if (leaves && operand->getType()->isPointerTy())
        pointers.push_back(operand);
    }
  for (Value* pointer : pointers)
    for (const uint32_t candidate : provenance.candidates(pointer))
      if (candidate >= first_argument_object)
        if (Value* const start = starts[candidate - first_argument_object])
          let_go_[candidate - first_argument_object] = start;
}

void LostPointers::locate(IRBuilder<>& builder, Value* pointer, Site& site) const {
  for (const auto& [object, start] : let_go_)
    if (may_point_to(*pointer, *start))
      site.objects.push_back(object);
  if (site.objects.size() > most_objects)
    site.objects.clear();

  Value* least = builder.getInt64(UINT64_MAX);
  site.choice = builder.getInt32(unknown_object);
  for (const uint32_t object : site.objects) {
    Value* const offset =
        builder.CreateSub(builder.CreatePtrToInt(pointer, builder.getInt64Ty()),
                          builder.CreatePtrToInt(let_go_.at(object), builder.getInt64Ty()));
    Value* const is_closer = builder.CreateICmpULT(offset, least);
    least = builder.CreateSelect(is_closer, offset, least);
    site.choice = builder.CreateSelect(is_closer, builder.getInt32(first_argument_object + object),
                                       site.choice);
  }
  site.position = {least};
}

} // namespace weft::compiler::check

#include "compiler/common/pointer_origins.hpp"

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/primitives.hpp"

#include "compiler/common/call_graph.hpp"
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool may_be_global(const Type* type) {
  if (!type->isPointerTy())
    return any_of(type->subtypes(), may_be_global);
  return !is_contained({private_space, local_space}, type->getPointerAddressSpace());
}

bool brings_pointer(const Instruction& instruction) {
  // Indexing from a fixed address, null included, is another way to make one from an integer.
  if (const auto* step = dyn_cast<GetElementPtrInst>(&instruction))
    return may_be_global(step->getType()) && isa<Constant>(step->getPointerOperand()) &&
           !isa<GlobalVariable>(getUnderlyingObject(step->getPointerOperand()));
  if (helper_of(instruction))
    return any_of(cast<CallInst>(instruction).args(), [](const Value* argument) {
      return may_be_global(argument->getType()) && isa<ConstantExpr>(argument) &&
             !isa<GlobalVariable>(getUnderlyingObject(argument));
    });
  if (!may_be_global(instruction.getType()) || instruction.use_empty())
    return false;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !is_image(getUnderlyingObject(load->getPointerOperand()));
  if (isa<CallInst>(instruction))
    return !isa<IntrinsicInst>(instruction) && !primitive_of(instruction);
  return isa<IntToPtrInst>(instruction) || instruction.isAtomic();
}

} // namespace

bool takes_pointers_from_memory(const Function& kernel) {
  return any_of(*kernel.getParent(), [](const Function& function) {
    return any_of(instructions(function), brings_pointer);
  });
}

/// Of the parameters that are passed in memory, only an image descriptor is an array.
bool is_image(const Value* value) {
  const auto* parameter = dyn_cast<Argument>(value);
  return parameter && parameter->hasByValAttr() && parameter->getParamByValType()->isArrayTy();
}

} // namespace weft::compiler

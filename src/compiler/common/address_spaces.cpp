#include "compiler/common/address_spaces.hpp"

#include "compiler/common/function_passes.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool is_generic(const Value* value) {
  return value->getType()->isPointerTy() &&
         value->getType()->getPointerAddressSpace() == generic_space;
}

/// The pointer from which a generic one was cast, or null.
Value* cast_source(Value* pointer) {
  auto* cast = dyn_cast<AddrSpaceCastOperator>(pointer);
  return cast && is_generic(cast) ? cast->getPointerOperand() : nullptr;
}

/// LLVM's pass leaves a cast before volatile accesses and calls.
void look_through_cast(Instruction& instruction) {
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    Use& pointer = instruction.getOperandUse(isa<StoreInst>(instruction) ? 1 : 0);
    if (Value* source = cast_source(pointer))
      pointer.set(source);
  } else if (auto* call = dyn_cast<CallInst>(&instruction)) {
    const StringRef name = call->getCalledOperand()->getName();
    if (name != "__weft_is_local" && name != "__weft_is_private")
      return;
    const Value* source = cast_source(call->getArgOperand(0));
    if (!source)
      return;
    const unsigned space = name == "__weft_is_local" ? local_space : private_space;
    call->replaceAllUsesWith(
        ConstantInt::get(call->getType(), source->getType()->getPointerAddressSpace() == space));
    call->eraseFromParent();
  }
}

/// Clang writes every null pointer as a cast of the generic one. Only in local memory can they
/// differ.
void fold_null_casts(Module& module) {
  Constant* null = ConstantPointerNull::get(PointerType::get(module.getContext(), generic_space));
  for (const unsigned space : {private_space, global_space, constant_space}) {
    PointerType* type = PointerType::get(module.getContext(), space);
    ConstantExpr::getAddrSpaceCast(null, type)->replaceAllUsesWith(ConstantPointerNull::get(type));
  }
}

} // namespace

void infer_address_spaces(Module& module) {
  fold_null_casts(module);
  for (Function& function : module) {
    if (none_of(instructions(function),
                [](const Instruction& user) { return any_of(user.operand_values(), is_generic); }))
      continue;
    specialise_pointers(function);
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      look_through_cast(instruction);
  }
}

} // namespace weft::compiler

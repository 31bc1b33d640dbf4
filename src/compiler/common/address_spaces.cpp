#include "compiler/common/address_spaces.hpp"

#include "compiler/common/function_passes.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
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
    const std::optional<Primitive> primitive = primitive_of(*call);
    if (primitive != Primitive::is_local && primitive != Primitive::is_private)
      return;
    const Value* source = cast_source(call->getArgOperand(0));
    if (!source)
      return;
    const unsigned space = primitive == Primitive::is_local ? local_space : private_space;
    call->replaceAllUsesWith(
        ConstantInt::get(call->getType(), source->getType()->getPointerAddressSpace() == space));
    call->eraseFromParent();
  }
}

/// Clang writes every null pointer as a cast of the generic one.
void fold_null_casts(Module& module) {
  Constant* null = ConstantPointerNull::get(PointerType::get(module.getContext(), generic_space));
  for (const unsigned space : {private_space, global_space, constant_space, local_space}) {
    PointerType* type = PointerType::get(module.getContext(), space);
    ConstantExpr::getAddrSpaceCast(null, type)->replaceAllUsesWith(ConstantPointerNull::get(type));
  }
}

} // namespace

void fold_choices_of_null(Function& function, unsigned flat) {
  const auto is_flat = [&](const Value* value) {
    return value->getType() == PointerType::get(function.getContext(), flat);
  };
  SmallPtrSet<Value*, 8> nulls;
  for (Instruction& instruction : instructions(function))
    if (isa<PHINode, SelectInst, BitCastInst, GetElementPtrInst>(instruction) &&
        is_flat(&instruction))
      nulls.insert(&instruction);
  const auto may_point = [&](Value* input) {
    return is_flat(input) && !isa<ConstantPointerNull, UndefValue>(input) && !nulls.contains(input);
  };
  for (SmallVector<Value*> pending(nulls.begin(), nulls.end()); !pending.empty();) {
    auto* const choice = cast<User>(pending.pop_back_val());
    if (any_of(choice->operand_values(), may_point) && nulls.erase(choice))
      append_range(pending, choice->users());
  }
  const bool has_steps = any_of(nulls, IsaPred<GetElementPtrInst>);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (!isa<GetElementPtrInst>(instruction) || !nulls.contains(&instruction))
      continue;
    IRBuilder<> builder(&instruction);
    Value* const start = builder.CreatePtrToInt(instruction.getOperand(0), builder.getInt64Ty());
    Value* const offset = emitGEPOffset(&builder, function.getDataLayout(), &instruction, true);
    instruction.replaceAllUsesWith(
        builder.CreateIntToPtr(builder.CreateAdd(start, offset), instruction.getType()));
    instruction.eraseFromParent();
  }
  // What came of a step is a number now, and the rest is looked at again.
  if (has_steps)
    return fold_choices_of_null(function, flat);
  for (Value* choice : nulls)
    choice->replaceAllUsesWith(Constant::getNullValue(choice->getType()));
}

void infer_address_spaces(Function& function) {
  if (none_of(instructions(function),
              [](const Instruction& user) { return any_of(user.operand_values(), is_generic); }))
    return;
  fold_choices_of_null(function, generic_space);
  specialise_pointers(function);
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    look_through_cast(instruction);
}

void infer_address_spaces(Module& module) {
  fold_null_casts(module);
  for (Function& function : module)
    infer_address_spaces(function);
  fold_null_casts(module);
}

} // namespace weft::compiler

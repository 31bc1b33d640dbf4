#include "compiler/common/claims.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/debug_info.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral claims_flag = "weft.claims";

} // namespace

void enable_claims(Module& module) {
  module.setModuleFlag(Module::Max, claims_flag, 1);
}

bool makes_claims(const Function& function) {
  return function.getParent()->getModuleFlag(claims_flag) != nullptr;
}

bool holds_claims(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    return primitive_of(instruction) == Primitive::claim;
  });
}

void claim(IRBuilderBase& builder, Claim what, Value* holds) {
  const DILocation* const location = source_location(builder.getCurrentDebugLocation());
  claim(builder, {what, location ? location->getLine() : 0}, holds);
}

void claim(IRBuilderBase& builder, BrokenClaim broken, Value* holds) {
  if (holds == builder.getTrue())
    return;
  Function& callee = *call_primitive(builder, Primitive::claim, builder.getVoidTy(),
                                     {holds, builder.getInt64(std::bit_cast<uint64_t>(broken))})
                          ->getCalledFunction();
  callee.setOnlyAccessesInaccessibleMemory();
  callee.setDoesNotThrow();
  // An access that a screen has yet to check must not be hoisted above the check.
  if (broken.claim != Claim::no_fault)
    callee.setWillReturn();
}

bool is_trap(const Function& function) {
  return is_contained({Intrinsic::trap, Intrinsic::debugtrap, Intrinsic::ubsantrap},
                      function.getIntrinsicID());
}

void claim_no_traps(Function& function) {
  for (CallInst* call : calls_in(function))
    if (const Function* callee = callee_of(*call); callee && is_trap(*callee)) {
      IRBuilder<> builder(call);
      claim(builder, Claim::no_trap, builder.getFalse());
      call->eraseFromParent();
    }
}

Value* have_same_bits(IRBuilderBase& builder, Value* first, Value* second) {
  if (first->getType()->isPointerTy())
    return builder.CreateICmpEQ(first, second);
  Type* const bits = builder.getIntNTy(first->getType()->getPrimitiveSizeInBits());
  return builder.CreateICmpEQ(builder.CreateBitCast(first, bits),
                              builder.CreateBitCast(second, bits));
}

void lower_claims(Function& function, function_ref<Value*(IRBuilder<>&)> printf_buffer) {
  SmallVector<CallInst*> claims;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (primitive_of(instruction) != Primitive::claim)
      continue;
    if (const auto* known = dyn_cast<Constant>(instruction.getOperand(0));
        known && !known->isNullValue())
      instruction.eraseFromParent();
    else
      claims.push_back(cast<CallInst>(&instruction));
  }
  if (claims.empty())
    return;

  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "broken", &function));
  PHINode* const broken = builder.CreatePHI(builder.getInt64Ty(), claims.size());
  Value* const word =
      builder.CreatePtrAdd(printf_buffer(builder), builder.getInt64(broken_claim_offset));
  builder.CreateAtomicCmpXchg(word, builder.getInt64(0), broken, {}, AtomicOrdering::Monotonic,
                              AtomicOrdering::Monotonic);
  if (function.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(Constant::getNullValue(function.getReturnType()));

  // One test serves all the claims up to the next instruction that could suffer from a false one.
  for (size_t next = 0; next < claims.size();) {
    Value* first_broken = builder.getInt64(0);
    Value* all_hold = builder.getTrue();
    Instruction* place = claims[next];
    SmallVector<CallInst*> batch;
    for (; !place->isTerminator(); place = place->getNextNode()) {
      if (next < claims.size() && place == claims[next])
        batch.push_back(claims[next++]);
      else if (place->mayReadOrWriteMemory())
        break;
    }
    BasicBlock* const before = place->getParent();
    BasicBlock* const rest = before->splitBasicBlock(place);
    before->getTerminator()->eraseFromParent();
    IRBuilder<> failing(BasicBlock::Create(function.getContext(), "failing", &function));
    builder.SetInsertPoint(before);
    for (CallInst* call : reverse(batch)) {
      all_hold = builder.CreateAnd(call->getArgOperand(0), all_hold);
      first_broken =
          failing.CreateSelect(call->getArgOperand(0), first_broken, call->getArgOperand(1));
      call->eraseFromParent();
    }
    builder.CreateCondBr(builder.CreateFreeze(all_hold), rest, failing.GetInsertBlock());
    failing.CreateBr(broken->getParent());
    broken->addIncoming(first_broken, failing.GetInsertBlock());
  }
}

} // namespace weft::compiler

#include "compiler/cpu/ir/ir_tools.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::cpu {

using namespace llvm;

Function* copy_function(Function& function) {
  ValueToValueMapTy copies;
  return CloneFunction(&function, copies);
}

namespace {

BasicBlock* add_block(IRBuilderBase& builder, const char* name) {
  BasicBlock* const current = builder.GetInsertBlock();
  return BasicBlock::Create(builder.getContext(), name, current->getParent(),
                            current->getNextNode());
}

} // namespace

void emit_loop(IRBuilderBase& builder, Value* begin, Value* end, uint64_t step,
               const std::function<void(Value*)>& body) {
  BasicBlock* const before = builder.GetInsertBlock();
  BasicBlock* const header = add_block(builder, "loop");
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  PHINode* const index = builder.CreatePHI(begin->getType(), 2);
  index->addIncoming(begin, before);
  body(index);
  Value* const next =
      builder.CreateAdd(index, ConstantInt::get(index->getType(), step), "", true, true);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* const after = add_block(builder, "after");
  builder.CreateCondBr(builder.CreateICmpSLT(next, end), header, after);
  builder.SetInsertPoint(after);
}

Values emit_choice(IRBuilderBase& builder, Value* condition, const std::function<Values()>& likely,
                   const std::function<Values()>& unlikely) {
  if (const auto* known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? likely() : unlikely();
  BasicBlock* const join = add_block(builder, "join");
  BasicBlock* no = add_block(builder, "unlikely");
  BasicBlock* yes = add_block(builder, "likely");
  builder.CreateCondBr(condition, yes, no,
                       MDBuilder(builder.getContext()).createBranchWeights(8, 1));
  const auto emit_side = [&](BasicBlock*& block, const std::function<Values()>& side) {
    builder.SetInsertPoint(block);
    Values results = side();
    block = builder.GetInsertBlock();
    builder.CreateBr(join);
    return results;
  };
  Values results = emit_side(yes, likely);
  const Values others = emit_side(no, unlikely);
  builder.SetInsertPoint(join);
  for (auto [result, other] : zip_equal(results, others)) {
    PHINode* const phi = builder.CreatePHI(result->getType(), 2);
    phi->addIncoming(result, yes);
    phi->addIncoming(other, no);
    result = phi;
  }
  return results;
}

Value* hidden_from_llvm(IRBuilderBase& builder, Value* value) {
  Type* const type = value->getType();
  CallInst* const copy = builder.CreateCall(
      InlineAsm::get(FunctionType::get(type, {type}, false), "", "=r,0", false), {value});
  copy->setDoesNotAccessMemory();
  copy->setDoesNotThrow();
  copy->addFnAttr(Attribute::WillReturn);
  return copy;
}

Value* behind_fence(IRBuilderBase& builder, Value* integers) {
  Type* const type = integers->getType();
  Type* const reals = type->getWithNewType(
      type->getScalarSizeInBits() == 64 ? builder.getDoubleTy() : builder.getFloatTy());
  return builder.CreateBitCast(
      builder.CreateArithmeticFence(builder.CreateBitCast(integers, reals), reals), type);
}

bool is_rotation(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained({Intrinsic::fshl, Intrinsic::fshr}, call->getIntrinsicID());
}

Value* load_word(IRBuilderBase& builder, Value* block, size_t offset) {
  LoadInst* const load = builder.CreateLoad(
      builder.getInt64Ty(), builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, offset));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

} // namespace weft::compiler::cpu

#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// A word, as most members of structs are, if the alignment and the length allow it.
uint64_t unit_bytes(const MemIntrinsic& move) {
  const auto* length = dyn_cast<ConstantInt>(move.getLength());
  Align unit = std::min(Align(length ? 4 : 1), move.getDestAlign().valueOrOne());
  if (const auto* transfer = dyn_cast<MemTransferInst>(&move))
    unit = std::min(unit, transfer->getSourceAlign().valueOrOne());
  return (length ? commonAlignment(unit, length->getZExtValue()) : unit).value();
}

void expand(MemIntrinsic& move) {
  constexpr uint64_t most_units_without_loop = 64;
  IRBuilder<> builder(&move);
  const uint64_t unit = unit_bytes(move);
  Type* const type = builder.getIntNTy(unit * 8);
  const auto read = [&](Value* index) -> Value* {
    if (const auto* fill = dyn_cast<MemSetInst>(&move))
      return builder.CreateMul(builder.CreateZExt(fill->getValue(), type),
                               ConstantInt::get(type, APInt::getSplat(unit * 8, APInt(8, 1))));
    return builder.CreateLoad(
        type, builder.CreateInBoundsGEP(type, cast<MemTransferInst>(move).getRawSource(), index));
  };
  const auto write = [&](Value* value, Value* index) {
    builder.CreateStore(value, builder.CreateInBoundsGEP(type, move.getRawDest(), index));
  };

  Value* const count = builder.CreateUDiv(
      builder.CreateZExt(move.getLength(), builder.getInt64Ty()), builder.getInt64(unit));
  if (const auto* known = dyn_cast<ConstantInt>(count);
      known && known->getZExtValue() <= most_units_without_loop) {
    SmallVector<Value*> values;
    for (uint64_t i = 0; i < known->getZExtValue(); ++i)
      values.push_back(read(builder.getInt64(i)));
    for (auto [i, value] : enumerate(values))
      write(value, builder.getInt64(i));
    return;
  }

  Value* backwards = builder.getFalse();
  if (const auto* overlapping = dyn_cast<MemMoveInst>(&move))
    backwards = builder.CreateICmpUGT(
        builder.CreatePtrToInt(move.getRawDest(), builder.getInt64Ty()),
        builder.CreatePtrToInt(overlapping->getRawSource(), builder.getInt64Ty()));
  BasicBlock* const before = move.getParent();
  BasicBlock* const after = before->splitBasicBlock(&move);
  before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(before);
  const auto copy_all = [&] {
    emit_loop(builder, builder.getInt64(0), count, 1, [&](Value* step) {
      Value* const index =
          builder.CreateSelect(backwards, builder.CreateAdd(count, builder.CreateNot(step)), step);
      write(read(index), index);
    });
    return Values{};
  };
  emit_choice(builder, builder.CreateIsNotNull(count), copy_all, [] { return Values{}; });
  builder.CreateBr(after);
}

} // namespace

void expand_block_moves(Function& function) {
  SmallVector<MemIntrinsic*> moves;
  for (Instruction& instruction : instructions(function))
    if (auto* move = dyn_cast<MemIntrinsic>(&instruction))
      moves.push_back(move);
  for (MemIntrinsic* move : moves) {
    expand(*move);
    move->eraseFromParent();
  }
}

} // namespace weft::compiler::cpu

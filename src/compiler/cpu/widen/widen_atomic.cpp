#include "compiler/cpu/widen/addresses.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// The operand that changes nothing, if the operands of several updates can be combined first.
std::optional<APInt> identity_of(const AtomicRMWInst& update) {
  const unsigned bits = update.getType()->getScalarSizeInBits();
  switch (update.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::UMax:
    return APInt::getZero(bits);
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin:
    return APInt::getAllOnes(bits);
  case AtomicRMWInst::Max:
    return APInt::getSignedMinValue(bits);
  case AtomicRMWInst::Min:
    return APInt::getSignedMaxValue(bits);
  default:
    return std::nullopt;
  }
}

/// One update for all lanes. Each sees what it would have seen had they gone in order.
Value* combine(Lanes& lanes, AtomicRMWInst& update, const APInt& identity) {
  IRBuilder<>& builder = lanes.builder();
  const unsigned width = lanes.width();
  const AtomicRMWInst::BinOp operation =
      update.getOperation() == AtomicRMWInst::Sub ? AtomicRMWInst::Add : update.getOperation();
  Value* const nothing = ConstantInt::get(lanes.vector_type(update.getType()), identity);
  const auto shift = [&](Value* vector, unsigned distance) {
    return builder.CreateShuffleVector(nothing, vector,
                                       createSequentialMask(width - distance, width, 0));
  };
  Value* totals = lanes.vector(update.getValOperand());
  if (Value* mask = lanes.mask())
    totals = builder.CreateSelect(mask, totals, nothing);
  for (unsigned distance = 1; distance < width; distance *= 2)
    totals = buildAtomicRMWValue(operation, builder, totals, shift(totals, distance));

  const auto apply = [&] {
    Instruction* const copy = update.clone();
    copy->setOperand(0, lanes.scalar(update.getPointerOperand()));
    copy->setOperand(1, builder.CreateExtractElement(totals, width - 1));
    return Values{builder.Insert(copy)};
  };
  Value* const running = lanes.part_is_running(&update);
  Value* const before = emit_choice(builder, running ? running : builder.getTrue(), apply, [&] {
    return Values{Constant::getNullValue(update.getType())};
  })[0];
  return buildAtomicRMWValue(update.getOperation(), builder,
                             builder.CreateVectorSplat(width, before), shift(totals, 1));
}

} // namespace

void widen_atomic(Lanes& lanes, AtomicRMWInst& update) {
  const std::optional<APInt> identity = identity_of(update);
  if (identity && lanes.shape(update.getPointerOperand()).is_uniform())
    return lanes.define_vectors(&update, {combine(lanes, update, *identity)});

  const Addresses addresses(lanes, update.getPointerOperand());
  const bool is_plain = update.getSyncScopeID() == SyncScope::SingleThread;
  const auto update_lane = [&](Value* lane) {
    Instruction* const copy = update.clone();
    copy->setOperand(0, is_plain ? addresses.for_update(lane) : addresses.in_lane(lane));
    copy->setOperand(1, lanes.in_lane(update.getValOperand(), lane));
    return lanes.builder().Insert(copy);
  };
  // Beside a locked instruction, a loop costs nothing.
  lanes.define_vectors(&update, lanes.for_each_lane(update.getType(), update_lane, is_plain));
}

} // namespace weft::compiler::cpu

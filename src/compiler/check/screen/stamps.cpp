#include "compiler/check/screen/stamps.hpp"

#include "compiler/common/claims.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

Instruction* start_of(Function& kernel) {
  return &*kernel.front().getFirstNonPHIOrDbgOrAlloca();
}

AllocaInst* add_variable(Function& kernel, Type* type) {
  return IRBuilder<>(&kernel.front().front()).CreateAlloca(type);
}

SmallVector<Instruction*> barriers_of(Function& kernel, Primitive kind = Primitive::barrier) {
  SmallVector<Instruction*> barriers;
  for (Instruction& instruction : instructions(kernel))
    if (primitive_of(instruction) == kind)
      barriers.push_back(&instruction);
  return barriers;
}

/// In 32 bits, for which the device has made sure that there is room.
Value* ask(IRBuilder<>& builder, Primitive primitive, unsigned dimension) {
  return builder.CreateTrunc(
      call_primitive(builder, primitive, builder.getInt64Ty(), builder.getInt32(dimension)),
      builder.getInt32Ty());
}

Value* volume(IRBuilder<>& builder, Primitive size) {
  return builder.CreateMul(builder.CreateMul(ask(builder, size, 0), ask(builder, size, 1)),
                           ask(builder, size, 2));
}

Value* linear(IRBuilder<>& builder, Primitive id, Primitive size) {
  Value* sum = builder.getInt32(0);
  for (const unsigned dimension : {2, 1, 0}) {
    Value* index = ask(builder, id, dimension);
    if (id == Primitive::global_id)
      index = builder.CreateSub(index, ask(builder, Primitive::global_offset, dimension));
    sum = builder.CreateAdd(builder.CreateMul(sum, ask(builder, size, dimension)), index);
  }
  return sum;
}

Value* in_stamps(IRBuilder<>& builder, Value* count) {
  return builder.CreateMul(count, builder.getInt32(record::stamp_step));
}

/// One stamp for each work-item, and one for several.
Value* epoch_span(IRBuilder<>& builder) {
  return in_stamps(builder, builder.CreateAdd(volume(builder, Primitive::enqueued_local_size),
                                              builder.getInt32(1)));
}

/// After the barrier, adds `step` to the variable if it has one of the fences, unless the variable
/// has reached `last`. Returns whether it does.
Value* advance(IRBuilder<>& builder, Instruction& barrier, uint32_t fences, Value* variable,
               Value* step, Value* last) {
  Value* const old = builder.CreateLoad(builder.getInt32Ty(), variable);
  Value* const advances =
      builder.CreateAnd(builder.CreateIsNotNull(builder.CreateAnd(barrier.getOperand(0), fences)),
                        builder.CreateICmpULT(old, last));
  builder.CreateStore(builder.CreateSelect(advances, builder.CreateAdd(old, step), old), variable);
  return advances;
}

} // namespace

Stamper Stamper::for_range(Function& kernel) {
  IRBuilder<> builder(start_of(kernel));
  Stamper stamper;
  stamper.own_ = in_stamps(builder, linear(builder, Primitive::global_id, Primitive::global_size));
  stamper.several_ = builder.getInt32(record::several_groups - record::stamp_step);
  return stamper;
}

Stamper Stamper::for_global_memory(Function& kernel, const Parameters& parameters) {
  IRBuilder<> builder(start_of(kernel));
  Value* const step = builder.getInt32(record::stamp_step);
  Value* const span = builder.CreateMul(epoch_span(builder), parameters.epochs);
  Value* const first = builder.CreateAdd(
      builder.CreateMul(linear(builder, Primitive::group_id, Primitive::num_groups), span), step);
  Stamper stamper;
  stamper.team_ = {first, span, step, builder.getInt32(record::several_groups)};
  stamper.count_epochs(builder, first,
                       builder.CreateSub(builder.CreateAdd(first, span), epoch_span(builder)),
                       global_fence | image_fence);
  return stamper;
}

Stamper Stamper::for_local_memory(Function& kernel, uint32_t sub_group_size) {
  if (!barriers_of(kernel, Primitive::sub_group_barrier).empty())
    return for_sub_groups(kernel, sub_group_size);
  IRBuilder<> builder(start_of(kernel));
  constexpr uint32_t longest_span = (max_work_group_size + 1) * record::stamp_step;
  Stamper stamper;
  stamper.count_epochs(builder, builder.getInt32(record::stamp_step),
                       builder.getInt32(record::several_groups - 2 * longest_span), local_fence);
  return stamper;
}

Stamper Stamper::for_sub_groups(Function& kernel, uint32_t size) {
  const SmallVector<Instruction*> barriers = barriers_of(kernel);
  const uint32_t era_span = barriers.empty() ? 1U << 31 : 1U << 22;
  IRBuilder<> builder(start_of(kernel));
  const auto number = [&](uint32_t value) { return builder.getInt32(value); };
  Value* const item = linear(builder, Primitive::local_id, Primitive::local_size);
  Value* const teams = builder.CreateUDiv(
      builder.CreateAdd(volume(builder, Primitive::enqueued_local_size), number(size - 1)),
      number(size));
  Value* const epoch = number((size + 1) * record::stamp_step);
  Value* const several = number(era_span - record::stamp_step);
  Value* const span =
      builder.CreateMul(builder.CreateUDiv(several, builder.CreateMul(teams, epoch)), epoch);
  Value* const first = builder.CreateMul(builder.CreateUDiv(item, number(size)), span);
  Value* const last = builder.CreateSub(builder.CreateAdd(first, span), epoch);

  Stamper stamper;
  stamper.own_ = in_stamps(builder, builder.CreateURem(item, number(size)));
  stamper.several_ = number(size * record::stamp_step);
  stamper.team_ = {first, span, number(0), several};
  stamper.variable_ = add_variable(kernel, builder.getInt32Ty());
  stamper.era_variable_ = add_variable(kernel, builder.getInt32Ty());
  builder.CreateStore(first, stamper.variable_);
  builder.CreateStore(number(record::stamp_step), stamper.era_variable_);
  for (Instruction* barrier : barriers_of(kernel, Primitive::sub_group_barrier)) {
    builder.SetInsertPoint(barrier->getNextNode());
    advance(builder, *barrier, local_fence, stamper.variable_, epoch, last);
  }
  for (Instruction* barrier : barriers) {
    builder.SetInsertPoint(barrier->getNextNode());
    Value* const is_new = advance(builder, *barrier, local_fence, stamper.era_variable_,
                                  number(era_span), number(-2 * era_span));
    Value* const old = builder.CreateLoad(builder.getInt32Ty(), stamper.variable_);
    builder.CreateStore(builder.CreateSelect(is_new, first, old), stamper.variable_);
  }
  return stamper;
}

void Stamper::count_epochs(IRBuilder<>& builder, Value* first, Value* last, uint32_t fences) {
  Function& kernel = *builder.GetInsertBlock()->getParent();
  own_ = in_stamps(builder, linear(builder, Primitive::local_id, Primitive::local_size));
  several_ = in_stamps(builder, volume(builder, Primitive::enqueued_local_size));
  variable_ = add_variable(kernel, builder.getInt32Ty());
  builder.CreateStore(first, variable_);
  Value* const span = epoch_span(builder);
  for (Instruction* barrier : barriers_of(kernel)) {
    builder.SetInsertPoint(barrier->getNextNode());
    advance(builder, *barrier, fences, variable_, span, last);
  }
}

Stamps Stamper::at(IRBuilder<>& builder) const {
  Value* epoch = builder.getInt32(record::stamp_step);
  if (variable_)
    epoch = builder.CreateLoad(builder.getInt32Ty(), variable_);
  std::optional<Stamps::Team> team = team_;
  if (team && era_variable_) {
    Value* const era = builder.CreateLoad(builder.getInt32Ty(), era_variable_);
    for (Value** stamp : {&epoch, &team->first, &team->era, &team->several})
      *stamp = builder.CreateAdd(era, *stamp);
  }
  return {epoch, builder.CreateAdd(epoch, own_), builder.CreateAdd(epoch, several_), team};
}

void claim_same_barriers(Function& kernel, const Parameters& parameters) {
  SmallVector<Instruction*> stops = barriers_of(kernel);
  if (stops.empty())
    return;
  const size_t barriers = stops.size();
  for (BasicBlock& block : kernel)
    if (succ_empty(&block))
      stops.push_back(block.getTerminator());
  // A choice is the count of the work-item's stops so far, and under that, the number of this one.
  constexpr uint64_t one_stop = 1 << 20;
  IRBuilder<> builder(start_of(kernel));
  Type* const word = builder.getInt64Ty();
  Value* const count = add_variable(kernel, word);
  builder.CreateStore(builder.getInt64(0), count);
  Value* const hidden = builder.CreatePtrAdd(parameters.local_records, parameters.zero);
  for (const auto [number, stop] : enumerate(stops)) {
    builder.SetInsertPoint(stop);
    Value* const turn =
        builder.CreateAdd(builder.CreateLoad(word, count), builder.getInt64(one_stop));
    builder.CreateStore(turn, count);
    Value* const choice = builder.CreateAdd(turn, builder.getInt64(std::min(number, barriers)));
    Value* const before = builder.CreateLoad(word, hidden);
    builder.CreateStore(choice, parameters.local_records);
    // Lanes can make different choices in one store, if LLVM has merged two.
    claim(builder, Claim::no_fault,
          builder.CreateAnd(builder.CreateOr(builder.CreateICmpULT(before, turn),
                                             builder.CreateICmpEQ(before, choice)),
                            builder.CreateICmpEQ(builder.CreateLoad(word, hidden), choice)));
  }
}

void clear_local_records(Function& kernel, const Parameters& parameters) {
  Instruction* const start = start_of(kernel);
  IRBuilder<> builder(start);
  Value* const own = linear(builder, Primitive::local_id, Primitive::local_size);
  Value* const items = volume(builder, Primitive::local_size);
  // The device leaves room for a last round in which all take part.
  Value* const rounds = builder.CreateUDiv(
      builder.CreateSub(builder.CreateAdd(parameters.local_words, items), builder.getInt32(1)),
      items);
  const auto [body, round] = SplitBlockAndInsertSimpleForLoop(rounds, start->getIterator());
  builder.SetInsertPoint(body);
  builder.CreateStore(builder.getInt32(0),
                      builder.CreateGEP(builder.getInt32Ty(), parameters.local_records,
                                        builder.CreateAdd(builder.CreateMul(round, items), own)));
  builder.SetInsertPoint(start);
  call_primitive(builder, Primitive::barrier, builder.getVoidTy(), builder.getInt32(local_fence))
      ->getCalledFunction()
      ->setConvergent();
}

} // namespace weft::compiler::check

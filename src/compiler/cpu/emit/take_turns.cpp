#include "compiler/cpu/emit/take_turns.hpp"

#include "compiler/common/live_values.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/item.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr uint32_t trips_in_a_turn = 64;
constexpr uint32_t finished = 0;

/// Puts an empty block on the way back in each loop that may wait.
SmallVector<BasicBlock*> add_pauses(Function& step) {
  CycleInfo cycles;
  cycles.compute(step);
  SmallPtrSet<const Cycle*, 8> watching;
  for (BasicBlock& block : step)
    if (any_of(block, [](const Instruction& each) { return each.isAtomic() || each.isVolatile(); }))
      for (const Cycle* cycle = cycles.getCycle(&block); cycle; cycle = cycle->getParentCycle())
        watching.insert(cycle);

  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(step, back_edges);
  SmallVector<BasicBlock*> pauses;
  for (const auto& [from, to] : back_edges) {
    auto *latch = const_cast<BasicBlock*>(from), *header = const_cast<BasicBlock*>(to);
    if (!watching.contains(cycles.getCycle(header)) || !is_contained(successors(latch), header))
      continue;
    // The phis in the header then use their values in a block after the pause.
    BasicBlock* const before = SplitBlockPredecessors(header, latch, ".back");
    pauses.push_back(before->splitBasicBlock(before->getTerminator(), "pause"));
    pauses.back()->splitBasicBlock(pauses.back()->getTerminator(), "onward");
  }
  return pauses;
}

} // namespace

void take_turns(Function& step, unsigned width, Frames& frames) {
  removeUnreachableBlocks(step);
  const SmallVector<BasicBlock*> pauses = add_pauses(step);
  struct Slot {
    AllocaInst* variable;
    uint64_t place;
    uint64_t lane_bytes;
  };
  DenseMap<BasicBlock*, SmallVector<Slot>> slots;
  for (const auto& [value, where] : find_live_values(step, pauses)) {
    if (isa<AllocaInst>(value))
      continue;
    const uint64_t bytes =
        divideCeil(step.getDataLayout().getTypeStoreSize(value->getType()), width);
    const Slot slot{DemoteRegToStack(*value), frames.reserve(bytes, Align(4)), bytes};
    for (BasicBlock* pause : where)
      slots[pause].push_back(slot);
  }

  const auto add_block = [&](const char* name) {
    return BasicBlock::Create(step.getContext(), name, &step);
  };
  const uint64_t state_place = frames.reserve(sizeof(uint32_t), Align(4));
  IRBuilder<> builder(step.getContext());
  const auto state = [&] { return Frames::element(builder, state_place, sizeof(uint32_t)); };
  for (BasicBlock& block : step)
    if (isa<ReturnInst>(block.getTerminator())) {
      builder.SetInsertPoint(block.getTerminator());
      builder.CreateStore(builder.getInt32(finished), state());
    }

  BasicBlock& start = step.front();
  BasicBlock* const entry = BasicBlock::Create(step.getContext(), "turn", &step, &start);
  for (Instruction& instruction : make_early_inc_range(start))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(*entry, entry->end());
  builder.SetInsertPoint(entry);
  Value* const trips = builder.CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(trips_in_a_turn), trips);
  Value* const flags =
      builder.CreateLoad(builder.getInt8Ty(), parameter(step, Parameter::declined));
  BasicBlock *later = add_block("later"), *leave = add_block("leave");
  ReturnInst::Create(step.getContext(), leave);
  builder.CreateCondBr(builder.CreateIsNull(builder.CreateAnd(flags, later_round)), &start, later);
  builder.SetInsertPoint(later);
  SwitchInst* const where =
      builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), state()), leave);

  for (auto [index, pause] : enumerate(pauses)) {
    ConstantInt* const number = builder.getInt32(finished + 1 + index);
    BasicBlock *onward = pause->getSingleSuccessor(), *save = add_block("save"),
               *resume = add_block("resume");
    pause->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(pause);
    Value* const left =
        builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), trips), builder.getInt32(1));
    builder.CreateStore(left, trips);
    builder.CreateCondBr(builder.CreateIsNull(left), save, onward);
    for (const Slot& slot : slots.lookup(pause)) {
      Type* const type = slot.variable->getAllocatedType();
      builder.SetInsertPoint(save);
      builder.CreateAlignedStore(builder.CreateLoad(type, slot.variable),
                                 Frames::element(builder, slot.place, slot.lane_bytes), Align(1));
      builder.SetInsertPoint(resume);
      builder.CreateStore(
          builder.CreateAlignedLoad(type, Frames::element(builder, slot.place, slot.lane_bytes),
                                    Align(1)),
          slot.variable);
    }
    builder.SetInsertPoint(save);
    builder.CreateStore(number, state());
    builder.CreateStore(builder.CreateOr(flags, some_paused), parameter(step, Parameter::declined));
    builder.CreateBr(leave);
    BranchInst::Create(onward, resume);
    where->addCase(number, resume);
  }
  run_function_passes(step, "mem2reg");
}

} // namespace weft::compiler::cpu

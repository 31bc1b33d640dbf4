#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/analysis/divergence.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>
#include <numeric>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// The instructions of a loop's one block that some values are made from.
using Slice = DenseSet<const Value*>;

Slice slice_of(const Instruction& value) {
  Slice slice;
  for (SmallVector<const Value*> pending{&value}; !pending.empty();) {
    const auto* each = dyn_cast<Instruction>(pending.pop_back_val());
    if (each && each->getParent() == value.getParent() && slice.insert(each).second)
      append_range(pending, each->operand_values());
  }
  return slice;
}

struct Sum {
  PHINode* result; ///< After the loop
  Slice slice;
};

/// What it takes to run: its loads count most, and more for each vector that they fill.
size_t weight(const Value* value, const Divergence& divergence) {
  constexpr size_t load = 2;
  const auto* type = dyn_cast<FixedVectorType>(value->getType());
  if (!isa<LoadInst>(value))
    return divergence.diverges(value) && !isa<ExtractElementInst, GetElementPtrInst>(value);
  return load * (type && divergence.diverges(value) ? type->getNumElements() : 1);
}

size_t count_carried(const Slice& slice, const Divergence& divergence) {
  return count_if(
      slice, [&](const Value* value) { return isa<PHINode>(value) && divergence.diverges(value); });
}

/// Takes the sum that adds least to `work`, which it joins.
PHINode* take_nearest(SmallVectorImpl<Sum>& sums, Slice& work, const Divergence& divergence) {
  const auto nearest = std::ranges::min_element(sums, {}, [&](const Sum& sum) {
    size_t added = 0;
    for (const Value* value : sum.slice)
      added += work.contains(value) ? 0 : weight(value, divergence);
    return added;
  });
  PHINode* const result = nearest->result;
  work.insert_range(nearest->slice);
  sums.erase(nearest);
  return result;
}

/// Puts a copy of the loop before it, from which the results then come.
void copy_loop(BasicBlock& body, BasicBlock*& preheader, ArrayRef<PHINode*> results) {
  Function& region = *body.getParent();
  ValueToValueMapTy copies;
  BasicBlock* const copy = CloneBasicBlock(&body, copies, ".share", &region);
  BasicBlock* const between = BasicBlock::Create(region.getContext(), "between", &region);
  copies[&body] = copy;
  copies[results[0]->getParent()] = between;
  remapInstructionsInBlocks({copy}, copies);
  preheader->getTerminator()->replaceSuccessorWith(&body, copy);
  body.replacePhiUsesWith(preheader, between);
  preheader = between;
  for (PHINode* result : results) {
    PHINode* const own = PHINode::Create(result->getType(), 1, "", between);
    own->addIncoming(copies[result->getIncomingValue(0)], copy);
    result->replaceAllUsesWith(own);
  }
  BranchInst::Create(&body, between);
}

bool split(const Loop& loop, const Divergence& divergence, unsigned width,
           const CpuProfile& profile) {
  constexpr unsigned registers_for_inputs = 4;
  constexpr size_t most_sums = 256, largest_body = 2000;
  /// Of the copies together, to that of the loop: inputs are loaded again, but little else.
  constexpr double most_growth = 1.6;
  BasicBlock& body = *loop.getHeader();
  if (loop.getNumBlocks() != 1 || !loop.isLoopSimplifyForm() || !loop.getExitBlock() ||
      divergence.diverges(body.getTerminator()) || any_of(body, [](const Instruction& each) {
        return each.mayHaveSideEffects() || differs_by_nature(each) || meets_others(each);
      }))
    return false;

  SmallVector<Sum> sums;
  uint64_t widest = 1;
  for (PHINode& result : loop.getExitBlock()->phis())
    if (const auto* value = dyn_cast<Instruction>(result.getIncomingValue(0));
        value && loop.contains(value) && divergence.diverges(value) && sums.size() <= most_sums) {
      sums.push_back({&result, slice_of(*value)});
      widest = std::max<uint64_t>(widest, body.getDataLayout().getTypeStoreSize(value->getType()));
    }
  const size_t room = (profile.registers - registers_for_inputs) /
                      divideCeil(widest * width, profile.register_bytes);
  Slice whole;
  for (const Sum& sum : sums)
    whole.insert_range(sum.slice);
  const size_t carried = count_carried(whole, divergence);
  if (room == 0 || carried <= room || sums.size() > most_sums || body.size() > largest_body)
    return false;

  // The components of a record are best kept together, and then its inputs need one register more.
  constexpr size_t record = 4;
  const size_t most = room <= record ? room : alignDown(room - 1, record);
  const size_t share =
      std::min<size_t>(most, alignTo(divideCeil(carried, divideCeil(carried, most)), record));
  const auto weigh = [&](const Slice& slice) {
    return std::transform_reduce(slice.begin(), slice.end(), 0.0, std::plus(),
                                 [&](const Value* value) { return weight(value, divergence); });
  };
  SmallVector<SmallVector<PHINode*>> shares;
  double total = 0;
  while (!sums.empty()) {
    Slice work;
    for (auto& own = shares.emplace_back();
         count_carried(work, divergence) < share && !sums.empty();)
      own.push_back(take_nearest(sums, work, divergence));
    if (count_carried(work, divergence) > room)
      return false;
    total += weigh(work);
  }
  if (total > most_growth * weigh(whole))
    return false;
  BasicBlock* preheader = loop.getLoopPreheader();
  for (const auto& results : drop_end(shares))
    copy_loop(body, preheader, results);
  return true;
}

} // namespace

void split_reductions(Function& region, const Layout& layout, const CpuProfile& profile) {
  const LoopTools tools(region);
  if (tools.loops().empty())
    return;
  const Divergence divergence(region, varying_parameters(region, layout));
  bool changed = false;
  for (const Loop* loop : tools.loops())
    changed |= split(*loop, divergence, layout.width, profile);
  if (changed)
    run_function_passes(region, "adce");
}

} // namespace weft::compiler::cpu

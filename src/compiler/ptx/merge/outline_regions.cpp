#include "compiler/ptx/merge/outline_regions.hpp"

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/ptx/merge/markers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

constexpr unsigned most_regions = 64;
/// Each one copies its region, so nested ones multiply the code.
constexpr unsigned most_fast_paths = 6;

/// The blocks that lie between the branch at the end of `head` and the point where all its paths
/// meet. Control enters them only through that branch.
struct Region {
  BasicBlock* head;
  SmallSetVector<BasicBlock*, 8> blocks;
};

SmallSetVector<BasicBlock*, 8> blocks_between(BasicBlock* head, const BasicBlock* exit) {
  SmallSetVector<BasicBlock*, 8> blocks;
  const auto follow = [&](BasicBlock* block) {
    for (BasicBlock* next : successors(block))
      if (next != exit)
        blocks.insert(next);
  };
  follow(head);
  for (size_t followed = 0; followed < blocks.size();)
    follow(blocks[followed++]);
  return blocks;
}

/// The smallest region that holds the branch at the end of `start`.
std::optional<Region> enclose(BasicBlock* start, const DominatorTree& dominators,
                              const PostDominatorTree& post_dominators) {
  for (const auto* head = dominators[start]; head; head = head->getIDom()) {
    for (const auto* exit = post_dominators[head->getBlock()]->getIDom(); exit && exit->getBlock();
         exit = exit->getIDom()) {
      Region region{head->getBlock(), blocks_between(head->getBlock(), exit->getBlock())};
      const auto is_inside = [&](BasicBlock* block) {
        return block == region.head || region.blocks.contains(block);
      };
      if (!is_inside(start))
        continue;
      const bool closed =
          !region.blocks.contains(region.head) && all_of(region.blocks, [&](BasicBlock* block) {
            return all_of(predecessors(block), is_inside);
          });
      if (closed)
        return region;
      break;
    }
  }
  return std::nullopt;
}

template <class Predicate>
bool contains(const Region& region, Predicate predicate) {
  return any_of(region.blocks, [&](const BasicBlock* block) { return any_of(*block, predicate); });
}

bool is_convergent(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic && intrinsic->isConvergent();
}

bool is_global_load(const Instruction& instruction) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() == global_space;
}

/// Groups tend to agree on a condition that they compute from ids alone.
bool differs_by_ids_only(Value* condition, const GroupDependence& dependence) {
  SmallSetVector<const Value*, 16> inputs;
  inputs.insert(condition);
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (!dependence.differs(inputs[index]))
      continue;
    if (isa<LoadInst>(inputs[index]))
      return false;
    inputs.insert_range(cast<Instruction>(inputs[index])->operand_values());
  }
  return true;
}

/// The region's condition, if it is worth a path on which the groups stay interleaved.
Value* guard_of(const Region& region, const GroupDependence& dependence) {
  const auto* branch = dyn_cast<BranchInst>(region.head->getTerminator());
  if (!branch || !dependence.differs(branch) || !contains(region, is_global_load))
    return nullptr;
  return differs_by_ids_only(branch->getCondition(), dependence) ? branch->getCondition() : nullptr;
}

CallInst* outline(const Region& region) {
  Function& entry = *region.head->getParent();
  SmallVector<BasicBlock*> blocks{SplitBlock(region.head, region.head->getTerminator())};
  append_range(blocks, region.blocks);
  Function* outlined = CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(entry));
  return outlined ? cast<CallInst>(outlined->user_back()) : nullptr;
}

bool add_fast_path(CallInst& call, Value* condition) {
  IRBuilder<> builder(&call);
  Instruction *fast = nullptr, *slow = nullptr;
  SplitBlockAndInsertIfThenElse(mark(builder, Marker::agree, condition), &call, &fast, &slow);
  call.moveBefore(slow->getIterator());
  builder.SetInsertPoint(fast);
  Value* common = mark(builder, Marker::common, condition);
  auto* copy = cast<CallInst>(builder.Insert(call.clone()));
  copy->replaceUsesOfWith(condition, common);
  InlineFunctionInfo details;
  return InlineFunction(*copy, details, false, nullptr, false).isSuccess();
}

bool has_loops(Function& function) {
  return !LoopInfo(DominatorTree(function)).empty();
}

BasicBlock* first_differing_branch(Function& entry, const GroupDependence& dependence) {
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&entry))
    if (dependence.differs(block->getTerminator()))
      return block;
  return nullptr;
}

} // namespace

bool outline_regions(Function& entry, GroupDependence& dependence) {
  const bool had_loops = has_loops(entry);
  for (unsigned regions = 0, fast_paths = 0; regions < most_regions; ++regions) {
    BasicBlock* start = first_differing_branch(entry, dependence);
    if (!start)
      return !had_loops || has_loops(entry);
    const DominatorTree dominators(entry);
    const std::optional<Region> region = enclose(start, dominators, PostDominatorTree(entry));
    if (!region || contains(*region, is_convergent))
      return false;

    Value* guard = fast_paths < most_fast_paths ? guard_of(*region, dependence) : nullptr;
    for (const BasicBlock* block : region->blocks)
      for (const Instruction& instruction : *block)
        dependence.note_conditional(instruction);
    CallInst* call = outline(*region);
    if (!call || (guard && !add_fast_path(*call, guard)))
      return false;
    fast_paths += guard != nullptr;
    dependence.update();
  }
  return false;
}

} // namespace weft::compiler::ptx

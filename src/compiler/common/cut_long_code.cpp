#include "compiler/common/cut_long_code.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/code_options.hpp"
#include "compiler/common/pipeline.hpp"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace weft::compiler {
namespace {

using namespace llvm;

// All are in instructions. A cut spills the live vectors, which is little beside this much work.
constexpr size_t longest_block = 1200;
constexpr size_t longest_function = 10'000;
constexpr size_t usual_stretch = 3000;
/// Under -cl-weft-keep-calls, so that small kernels test the cuts too.
constexpr size_t tested_stretch = 120;

/// Returns the new blocks.
SmallVector<BasicBlock*> split(Function& function) {
  SmallVector<Instruction*> cuts;
  for (BasicBlock& block : function) {
    const auto body = make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end());
    const size_t size = range_size(body);
    const size_t piece = divideCeil(size, divideCeil(size, longest_block));
    for (auto [index, instruction] : enumerate(body))
      if (index != 0 && index % piece == 0)
        cuts.push_back(&instruction);
  }
  SmallVector<BasicBlock*> blocks;
  for (Instruction* cut : reverse(cuts))
    blocks.push_back(cut->getParent()->splitBasicBlock(cut));
  return blocks;
}

auto back_edges(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> edges;
  FindFunctionBackedges(function, edges);
  return edges;
}

/// A helper holds no such meeting, and neither does a stretch.
bool meets_other_threads(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->isConvergent() && !call->isInlineAsm() && !helper_of(*call);
}

class StretchFinder {
public:
  StretchFinder(Function& function, size_t stretch, size_t loop_size)
      : dominators_(function), exits_(function), stretch_(stretch) {
    for (const BasicBlock& block : function) {
      sizes_[&block] = block.size();
      if (any_of(block, meets_other_threads))
        taken_.insert(&block);
    }
    for (const auto& [latch, head] : back_edges(function))
      sizes_[head] += loop_size;
  }

  /// Takes the blocks from `first` up to one that it dominates and that all paths lead to. Returns
  /// none if there is no such stretch of a fit size.
  SmallVector<BasicBlock*> take_from(BasicBlock* first) {
    SetVector<BasicBlock*> blocks;
    size_t size = 0, good_blocks = 0, good_size = 0;
    for (BasicBlock* start = first; good_size < stretch_;) {
      const DomTreeNode* const after = exits_[start]->getIDom();
      BasicBlock* const end = after ? after->getBlock() : nullptr;
      if (!end || blocks.contains(end) || !add_until(start, end, first, blocks, size))
        break;
      start = end;
      // It cannot end inside a loop that begins in it.
      const auto is_inside = [&](BasicBlock* block) { return blocks.contains(block); };
      if (all_of(drop_begin(blocks, std::max<size_t>(good_blocks, 1)),
                 [&](BasicBlock* block) { return all_of(predecessors(block), is_inside); })) {
        good_blocks = blocks.size();
        good_size = size;
      }
    }
    if (good_size < stretch_ / 3)
      return {};
    const ArrayRef<BasicBlock*> stretch = blocks.getArrayRef().take_front(good_blocks);
    taken_.insert_range(stretch);
    return to_vector(stretch);
  }

private:
  bool add_until(BasicBlock* start, BasicBlock* end, BasicBlock* first,
                 SetVector<BasicBlock*>& blocks, size_t& size) const {
    size_t next = blocks.size();
    for (blocks.insert(start); next < blocks.size(); ++next) {
      BasicBlock* const block = blocks[next];
      size += sizes_.lookup(block);
      if (size > 2 * stretch_ || taken_.contains(block) || !dominators_.dominates(first, block))
        return false;
      for (BasicBlock* successor : successors(block))
        if (successor != end)
          blocks.insert(successor);
    }
    return true;
  }

  DominatorTree dominators_;
  PostDominatorTree exits_;
  size_t stretch_;
  DenseMap<const BasicBlock*, size_t> sizes_;
  DenseSet<const BasicBlock*> taken_;
};

} // namespace

void split_long_blocks(Function& function) {
  // LLVM merges no block whose address is taken.
  for (BasicBlock* block : split(function))
    BlockAddress::get(block);
}

void outline_stretches(Function& function, size_t loop_size) {
  const bool is_test = recorded_options(*function.getParent()).keep_calls != 0;
  const auto is_long = [&] {
    return is_test || function.getInstructionCount() + loop_size * back_edges(function).size() >
                          longest_function;
  };
  if (is_long())
    run_function_passes(function, "early-cse,simplifycfg,adce");
  if (!is_long())
    return;
  split(function);
  function.front().splitBasicBlock(function.front().getFirstNonPHIOrDbgOrAlloca());
  StretchFinder finder(function, is_test ? tested_stretch : usual_stretch, is_test ? 0 : loop_size);
  std::vector<SmallVector<BasicBlock*>> stretches;
  const ReversePostOrderTraversal<Function*> order(&function);
  for (BasicBlock* block : drop_begin(order))
    if (SmallVector<BasicBlock*> blocks = finder.take_from(block); !blocks.empty())
      stretches.push_back(std::move(blocks));
  const CodeExtractorAnalysisCache cache(function);
  for (const SmallVector<BasicBlock*>& blocks : stretches)
    CodeExtractor(blocks).extractCodeRegion(cache);
}

} // namespace weft::compiler

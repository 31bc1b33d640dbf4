#include "compiler/check/order_meetings.hpp"

#include "compiler/common/primitives.hpp"
#include "compiler/common/uniformity.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::check {

using namespace llvm;

void meet_after_each_trip(Function& kernel) {
  if (none_of(instructions(kernel), is_sub_group_meeting))
    return;
  close_loops(kernel);
  const LoopInfo loops{DominatorTree(kernel)};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (none_of(loop->blocks(),
                [](const BasicBlock* block) { return any_of(*block, is_sub_group_meeting); }))
      continue;
    IRBuilder<> builder(loop->getLoopLatch()->getTerminator());
    call_primitive(builder, Primitive::sub_group_ballot, builder.getInt32Ty(), builder.getInt32(0));
  }
}

std::vector<BasicBlock*> blocks_in_order(Function& kernel) {
  const ReversePostOrderTraversal<Function*> traversal(&kernel);
  std::vector<BasicBlock*> blocks(traversal.begin(), traversal.end());
  const LoopInfo loops{DominatorTree(kernel)};
  // A block's key is the places of the headers around it, outermost first, and then its own.
  DenseMap<const BasicBlock*, SmallVector<size_t, 4>> keys;
  for (auto [place, block] : enumerate(blocks)) {
    const Loop* around = loops.getLoopFor(block);
    if (around && around->getHeader() == block)
      around = around->getParentLoop();
    SmallVector<size_t, 4> key = keys.lookup(around ? around->getHeader() : nullptr);
    key.push_back(place);
    keys[block] = std::move(key);
  }
  sort(blocks, [&](const BasicBlock* first, const BasicBlock* second) {
    return keys.at(first) < keys.at(second);
  });
  return blocks;
}

} // namespace weft::compiler::check


#include "compiler/cpu/analysis/shapes.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

bool is_strided(const Loop& loop, const Shapes& shapes) {
  constexpr uint64_t largest_body = 200;
  const ICmpInst* const test = loop.isInnermost() && loop.isLoopSimplifyForm() &&
                                       loop.getExitingBlock() == loop.getLoopLatch()
                                   ? loop.getLatchCmpInst()
                                   : nullptr;
  return test && !test->isEquality() && !shapes[test].is_uniform() &&
         shapes[test->getOperand(0)].is_exact() && shapes[test->getOperand(1)].is_exact() &&
         loop_size(loop) <= largest_body;
}

void split(const Loop& loop) {
  BasicBlock *preheader = loop.getLoopPreheader(), *header = loop.getHeader(),
             *latch = loop.getLoopLatch(), *exit = loop.getExitBlock();
  Function& region = *header->getParent();
  ValueToValueMapTy copies;
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : loop.blocks())
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, ".together", &region));
  remapInstructionsInBlocks(blocks, copies);
  const auto copy_of = [&](Value* value) { return copies.count(value) ? &*copies[value] : value; };
  auto* const first_header = cast<BasicBlock>(copy_of(header));
  preheader->getTerminator()->replaceSuccessorWith(header, first_header);

  auto* const branch = cast<BranchInst>(cast<BasicBlock>(copy_of(latch))->getTerminator());
  BasicBlock* const parting = BasicBlock::Create(region.getContext(), "parting", &region);
  IRBuilder<> builder(branch);
  Value* const leaves = branch->getSuccessor(0) == exit ? branch->getCondition()
                                                        : builder.CreateNot(branch->getCondition());
  builder.CreateCondBr(call_perhaps(builder, leaves), parting, first_header);
  branch->eraseFromParent();
  builder.SetInsertPoint(parting);
  builder.CreateCondBr(leaves, exit, header);

  for (PHINode& phi : header->phis()) {
    phi.setIncomingValueForBlock(preheader, copy_of(phi.getIncomingValueForBlock(latch)));
    phi.replaceIncomingBlockWith(preheader, parting);
  }
  for (PHINode& phi : exit->phis())
    phi.addIncoming(copy_of(phi.getIncomingValueForBlock(latch)), parting);
}

} // namespace

void split_strided_loops(Function& region, const Layout& layout) {
  const LoopTools tools(region);
  if (tools.loops().empty())
    return;
  const Shapes shapes(region, layout.width);
  SmallVector<Loop*> chosen = tools.loops();
  erase_if(chosen, [&](const Loop* loop) { return !is_strided(*loop, shapes); });
  for (const Loop* loop : chosen)
    split(*loop);
}

} // namespace weft::compiler::cpu

#include "compiler/common/live_values.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler {

using namespace llvm;

Instruction* place_of(const Use& use) {
  auto* const user = cast<Instruction>(use.getUser());
  const auto* phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

LiveValues find_live_values(Function& function, ArrayRef<BasicBlock*> pauses) {
  const SmallPtrSet<BasicBlock*, 8> is_pause(from_range, pauses);
  LiveValues live;
  for (Instruction& value : instructions(function)) {
    SmallPtrSet<BasicBlock*, 8> seen{value.getParent()};
    SmallVector<BasicBlock*> pending;
    for (const Use& use : value.uses())
      pending.push_back(place_of(use)->getParent());
    while (!pending.empty()) {
      BasicBlock* const block = pending.pop_back_val();
      if (!seen.insert(block).second)
        continue;
      if (is_pause.contains(block))
        live[&value].push_back(block);
      append_range(pending, predecessors(block));
    }
  }
  return live;
}

} // namespace weft::compiler

#include "compiler/cpu/analysis/may_wait.hpp"

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {

using namespace llvm;

bool may_wait(Function& function) {
  CycleInfo cycles;
  cycles.compute(function);
  for (const Instruction& read : instructions(function)) {
    const Cycle* const cycle = cycles.getCycle(read.getParent());
    if (!cycle || (!read.isAtomic() && !read.isVolatile()))
      continue;
    // Any branch that depends on the read counts, since it may decide a flag that ends the loop.
    SmallPtrSet<const Value*, 16> seen;
    SmallVector<const Value*> pending{&read};
    while (!pending.empty()) {
      const auto* value = cast<Instruction>(pending.pop_back_val());
      if (!cycles.getCycle(value->getParent()) || !seen.insert(value).second)
        continue;
      if (value->isTerminator())
        return true;
      append_range(pending, value->users());
    }
  }
  return false;
}

} // namespace weft::compiler::cpu

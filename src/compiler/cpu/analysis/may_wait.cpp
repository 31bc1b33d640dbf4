#include "compiler/cpu/analysis/may_wait.hpp"

#include "compiler/common/call_graph.hpp"

#include "compiler/cpu/ir/item.hpp"
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {

using namespace llvm;

namespace {

using Functions = SmallPtrSet<const Function*, 8>;

/// `watchers` are the helpers that have such a read.
bool watches_memory(const Instruction& instruction, const Functions& watchers) {
  return (instruction.isAtomic() && !reserves_printf_record(instruction)) ||
         instruction.isVolatile() || watchers.contains(helper_of(instruction));
}

bool has_waiting_loop(Function& function, const Functions& watchers) {
  CycleInfo cycles;
  cycles.compute(function);
  SmallVector<const Value*> pending;
  for (const Instruction& read : instructions(function))
    if (watches_memory(read, watchers))
      pending.push_back(&read);
  // Any branch that depends on a read counts, since it may decide a flag that ends the loop.
  SmallPtrSet<const Value*, 16> seen;
  while (!pending.empty()) {
    const auto* value = cast<Instruction>(pending.pop_back_val());
    if (!cycles.getCycle(value->getParent()) || !seen.insert(value).second)
      continue;
    // A helper can also leave what it has read in its caller's variables.
    if (value->isTerminator() || watchers.contains(helper_of(*value)))
      return true;
    append_range(pending, value->users());
  }
  return false;
}

} // namespace

bool may_wait(Function& function) {
  Functions watchers;
  for (Function* each : reachable_definitions(function)) {
    if (none_of(instructions(each), [&](auto& read) { return watches_memory(read, watchers); }))
      continue;
    if (has_waiting_loop(*each, watchers))
      return true;
    watchers.insert(each);
  }
  return false;
}

} // namespace weft::compiler::cpu

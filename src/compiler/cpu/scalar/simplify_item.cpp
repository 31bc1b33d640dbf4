#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Hints speak of one work-item, and would be false for a lane that is not running.
void drop_hints(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (isa<AssumeInst, LifetimeIntrinsic, NoAliasScopeDeclInst>(instruction))
      instruction.eraseFromParent();
}

/// The processor's estimates would round differently in scalar and in vector code.
void forbid_estimates(Function& function) {
  for (Instruction& instruction : instructions(function))
    if (isa<FPMathOperator>(instruction))
      instruction.setHasApproxFunc(false);
}

/// A branch on an undefined value, such as a variable that was never set, leaves a dead end, which
/// machine code would run past.
void return_from_dead_ends(Function& function) {
  for (BasicBlock& block : function)
    if (isa<UnreachableInst>(block.getTerminator())) {
      block.getTerminator()->eraseFromParent();
      ReturnInst::Create(function.getContext(), &block);
    }
}

} // namespace

void simplify_item(Function& function) {
  forbid_estimates(function);
  // Nothing here widens counters or merges code, as `default<O2>` would, to the vectoriser's harm.
  run_function_passes(function,
                      "lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>");
  relax_memory_order(function);
  expand_block_moves(function);
  run_function_passes(function, "sroa,simplifycfg,loop(loop-rotate),instsimplify");
  for (int round = 0; round < 3 && unroll_loops(function); ++round)
    run_function_passes(function, "simplifycfg,sroa,early-cse,instcombine<no-verify-fixpoint>");
  run_function_passes(function,
                      "simplifycfg,correlated-propagation,loop-mssa(licm),early-cse<memssa>,"
                      "instcombine<no-verify-fixpoint>,adce,simplifycfg");
  expand_block_moves(function);
  drop_hints(function);
  return_from_dead_ends(function);
}

} // namespace weft::compiler::cpu

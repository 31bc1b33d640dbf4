#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include "compiler/cpu/ir/item.hpp"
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
      Type* const result = function.getReturnType();
      ReturnInst::Create(function.getContext(),
                         result->isVoidTy() ? nullptr : Constant::getNullValue(result), &block);
    }
}

void optimise(Function& function, bool takes_turns) {
  // Nothing here widens counters or merges code, as `default<O2>` would, to the vectoriser's harm.
  run_function_passes(function,
                      "lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>");
  if (!takes_turns)
    relax_memory_order(function);
  expand_block_moves(function);
  run_function_passes(function, "sroa,simplifycfg,loop(loop-rotate),instsimplify");
  for (int round = 0; round < 3 && unroll_loops(function); ++round)
    run_function_passes(function, "simplifycfg,sroa,early-cse,instcombine<no-verify-fixpoint>");
  run_function_passes(function,
                      "simplifycfg,correlated-propagation,loop-mssa(licm),early-cse<memssa>,"
                      "instcombine<no-verify-fixpoint>,adce,simplifycfg");
  run_function_passes(function, sink_repeated_stores(function)
                                    ? "simplifycfg,instcombine<no-verify-fixpoint>"
                                    : "instsimplify,simplifycfg");
  // A helper's arrays are its caller's, so they stay in memory.
  if (function.arg_size() > item_parameters)
    run_function_passes(function, "dse");
}

} // namespace

void simplify_item(Function& function, const SimplifyOptions& options) {
  forbid_estimates(function);
  if (options.optimise)
    optimise(function, options.takes_turns);
  expand_block_moves(function);
  drop_hints(function);
  return_from_dead_ends(function);
}

} // namespace weft::compiler::cpu

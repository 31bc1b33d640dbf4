#include "compiler/ptx/optimise.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/passes.hpp"

namespace weft::compiler::ptx {

using namespace llvm;

void simplify(Function& entry, const Variant& variant, TargetMachine& machine) {
  // The tests of a loop are joined before it is rotated, since a branch costs more than a few
  // instructions. SCCP does what fold_choices_of_null does.
  run_passes(*entry.getParent(),
             "function(sroa,simplifycfg<bonus-inst-threshold=4>,early-cse,sccp,"
             "infer-address-spaces,instcombine<no-verify-fixpoint>,scalarizer<min-bits=32>,"
             "loop-mssa(licm,loop-rotate),simplifycfg,instcombine<no-verify-fixpoint>,"
             "loop(indvars))",
             &machine);
  if (decide_comparisons(entry))
    run_function_passes(entry, "instsimplify,simplifycfg,early-cse,loop-mssa(licm)", &machine);
  if (variant.has(Fact::distinct_buffers))
    mark_read_only_buffers(entry);
}

void optimise(Function& entry, TargetMachine& machine, Depth depth) {
  // Otherwise the assembler saves registers for threads that are not there.
  if (depth == Depth::deep)
    entry.addFnAttr("nvvm.minctasm", "4");
  for (Function* function : reachable_definitions(entry))
    request_unrolling(*function, depth);
  run_passes(*entry.getParent(), "default<O3>", &machine);
  for (Function* function : reachable_definitions(entry))
    if (negate_products(*function))
      run_function_passes(*function, "early-cse", &machine);
}

} // namespace weft::compiler::ptx

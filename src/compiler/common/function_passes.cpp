#include "compiler/common/function_passes.hpp"

#include "compiler/common/lowered_kernel.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/SROA.h>

namespace weft::compiler {

using namespace llvm;

namespace {

template <class Pass>
void run(Pass pass, Function& function) {
  if (function.empty())
    return;
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  pass.run(function, analyses);
}

} // namespace

void promote_variables(Function& function) {
  run(SROAPass(SROAOptions::ModifyCFG), function);
}

void promote_variables(Module& module) {
  for (Function& function : module)
    promote_variables(function);
}

void specialise_pointers(Function& function) {
  run(InferAddressSpacesPass(generic_space), function);
}

} // namespace weft::compiler

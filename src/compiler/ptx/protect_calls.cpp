#include "compiler/common/call_graph.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/AttributeMask.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// LLVM 22 turns `c ? a : b` on two parameters into an `ld.param` from a choice of their addresses.
/// That is right only in an entry: in any other function PTX gives such an address in the local
/// space. This keeps the code generator from seeing that a parameter is a load.
void freeze_parameters(Function& helper) {
  IRBuilder<> builder(&*helper.front().getFirstNonPHIOrDbgOrAlloca());
  for (Argument& parameter : helper.args()) {
    // With these LLVM would drop the freeze again.
    parameter.removeAttrs(AttributeFuncs::getUBImplyingAttributes());
    Value* const frozen = builder.CreateFreeze(&parameter);
    parameter.replaceUsesWithIf(frozen, [&](const Use& use) { return use.getUser() != frozen; });
  }
}

/// Where it sees all calls, the assembler of CUDA 13.0 passes arguments in registers that a whole
/// warp shares, even under a divergent branch whose other side overwrites them. A function whose
/// address is taken gets the standard convention instead.
void take_addresses(Module& module, ArrayRef<Constant*> helpers) {
  ArrayType* const type = ArrayType::get(helpers.front()->getType(), helpers.size());
  module.insertGlobalVariable(new GlobalVariable(type, true, GlobalValue::ExternalLinkage,
                                                 ConstantArray::get(type, helpers), "$helpers",
                                                 GlobalValue::NotThreadLocal, global_space));
}

} // namespace

void protect_calls(Function& entry) {
  SmallVector<Constant*> helpers;
  for (Function* helper : reachable_helpers(entry)) {
    freeze_parameters(*helper);
    helpers.push_back(helper);
  }
  if (!helpers.empty())
    take_addresses(*entry.getParent(), helpers);
}

} // namespace weft::compiler::ptx

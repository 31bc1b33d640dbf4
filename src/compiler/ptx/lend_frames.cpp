#include "compiler/common/call_graph.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace weft::compiler::ptx {

using namespace llvm;

void lend_frames(Function& entry) {
  std::vector<Function*> helpers = reachable_helpers(entry);
  DenseMap<const Function*, uint64_t> starts;
  SmallVector<std::pair<AllocaInst*, uint64_t>> places;
  uint64_t bytes = 0;
  Align alignment;
  for (Function* helper : reverse(helpers)) {
    uint64_t end = starts.lookup(helper);
    for (Instruction& instruction : make_early_inc_range(instructions(helper))) {
      if (auto* variable = dyn_cast<AllocaInst>(&instruction)) {
        places.emplace_back(variable, alignTo(end, variable->getAlign()));
        end = places.back().second +
              variable->getAllocationSize(entry.getDataLayout()).value_or(TypeSize::getZero());
        alignment = std::max(alignment, variable->getAlign());
      } else if (instruction.isLifetimeStartOrEnd()) {
        instruction.eraseFromParent();
      }
    }
    for (const CallInst* call : calls_in(*helper))
      if (const Function* callee = helper_of(*call))
        starts[callee] = std::max(starts.lookup(callee), end);
    bytes = std::max(bytes, end);
  }
  if (places.empty())
    return;

  IRBuilder<> builder(&entry.front().front());
  AllocaInst* const frames = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
  frames->setAlignment(alignment);
  Value* const first =
      builder.CreateAddrSpaceCast(frames, builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_LOCAL));
  for (const auto& [variable, place] : places) {
    builder.SetInsertPoint(variable);
    variable->replaceAllUsesWith(builder.CreateAddrSpaceCast(
        builder.CreateInBoundsPtrAdd(first, builder.getInt64(place)), variable->getType()));
    variable->eraseFromParent();
  }
}

} // namespace weft::compiler::ptx

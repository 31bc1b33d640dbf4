#include "compiler/ptx/written_objects.hpp"

#include "compiler/common/call_graph.hpp"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::ptx {

using namespace llvm;

SmallVector<const Value*> written_objects(const Instruction& instruction) {
  if (!instruction.mayWriteToMemory() || isa<FenceInst, LoadInst>(instruction))
    return {};
  SmallVector<const Value*> objects;
  const auto add = [&](const Value* pointer) {
    getUnderlyingObjects(pointer, objects, nullptr, 0);
  };
  if (const auto* transfer = dyn_cast<MemIntrinsic>(&instruction)) {
    add(transfer->getRawDest());
  } else if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    if (call->isInlineAsm() || helper_of(*call))
      return {nullptr};
    for (const Value* argument : call->args())
      if (argument->getType()->isPointerTy())
        add(argument);
  } else {
    add(MemoryLocation::get(&instruction).Ptr);
  }
  return objects;
}

} // namespace weft::compiler::ptx

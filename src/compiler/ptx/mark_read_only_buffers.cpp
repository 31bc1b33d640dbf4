#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/written_objects.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler::ptx {

using namespace llvm;

void mark_read_only_buffers(Function& entry) {
  SmallPtrSet<const Value*, 8> written;
  for (const Instruction& instruction : instructions(entry)) {
    // A kernel that polls expects somebody else to write.
    if (const auto* load = dyn_cast<LoadInst>(&instruction); load && !load->isSimple())
      return;
    for (const Value* object : written_objects(instruction)) {
      if (!object || !isa<Argument, AllocaInst, Constant>(object))
        return;
      written.insert(object);
    }
  }
  // Written buffers must not be noalias: LLVM would move their accesses across barriers.
  for (Argument& argument : entry.args()) {
    if (!argument.getType()->isPointerTy() || argument.hasByValAttr() ||
        written.contains(&argument))
      continue;
    argument.addAttr(Attribute::NoAlias);
    if (!argument.onlyReadsMemory())
      argument.addAttr(Attribute::ReadOnly);
  }
}

} // namespace weft::compiler::ptx

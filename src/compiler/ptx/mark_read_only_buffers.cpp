#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/written_objects.hpp"

#include "compiler/common/call_graph.hpp"
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

using Objects = SmallPtrSet<const Value*, 8>;

/// Adds the parameters through which a function may write; its helpers' are already there. False
/// if it may write to memory that it finds in another way, or expects somebody else to write.
bool add_written_parameters(const Function& function, Objects& written) {
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* load = dyn_cast<LoadInst>(&instruction); load && !load->isSimple())
      return false;
    SmallVector<const Value*> objects;
    if (const Function* helper = helper_of(instruction)) {
      for (const Argument& parameter : helper->args())
        if (written.contains(&parameter))
          getUnderlyingObjects(instruction.getOperand(parameter.getArgNo()), objects, nullptr, 0);
    } else {
      objects = written_objects(instruction);
    }
    for (const Value* object : objects) {
      if (!object || !isa<Argument, AllocaInst, Constant>(object))
        return false;
      written.insert(object);
    }
  }
  return true;
}

} // namespace

void mark_read_only_buffers(Function& entry) {
  Objects written;
  for (const Function* function : reachable_definitions(entry))
    if (!add_written_parameters(*function, written))
      return;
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

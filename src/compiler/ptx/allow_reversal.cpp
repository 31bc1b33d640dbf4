#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/positions.hpp"

namespace weft::compiler::ptx {

using namespace llvm;

void allow_reversal(Function& entry) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    const SmallVector<CallInst*> ids = positions_in(entry, axis);
    if (ids.empty())
      continue;
    IRBuilder<> builder(&*entry.front().getFirstNonPHIOrDbgOrAlloca());
    Value* const step =
        read_header(builder, builder.getInt32Ty(), offsetof(GridHeader, block_step));
    Value* const first = read_header(builder, builder.getInt32Ty(),
                                     offsetof(GridHeader, first_block) + axis * sizeof(uint32_t));
    Value* const block = builder.CreateAdd(builder.CreateMul(block_id(builder, axis), step), first);
    for (CallInst* id : ids) {
      id->replaceAllUsesWith(block);
      id->eraseFromParent();
    }
  }
}

} // namespace weft::compiler::ptx

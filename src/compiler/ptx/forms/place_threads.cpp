#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/positions.hpp"

namespace weft::compiler::ptx {

using namespace llvm;

void place_threads(Function& entry, const ThreadMapping& mapping) {
  BasicBlock& body = entry.front();
  LLVMContext& context = entry.getContext();
  IRBuilder<> builder(BasicBlock::Create(context, "place", &entry, &body));
  for (Instruction& instruction : make_early_inc_range(body))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(*builder.GetInsertBlock(), builder.GetInsertPoint());

  const std::array positions{positions_in(entry, 0), positions_in(entry, 1),
                             positions_in(entry, 2)};
  Value* has_work = builder.getTrue();
  for (unsigned axis = 0; axis < 3; ++axis) {
    const uint32_t lanes = axis == 0 ? mapping.lanes : 1, side = mapping.block[axis] / lanes;
    Value* place = block_id(builder, axis);
    if (side > 1) {
      place = builder.CreateNUWAdd(builder.CreateNUWMul(place, builder.getInt32(side)),
                                   builder.CreateLShr(thread_id(builder, axis), Log2_32(lanes)));
      Value* const threads = read_header(builder, builder.getInt32Ty(),
                                         offsetof(GridHeader, threads) + axis * sizeof(uint32_t));
      has_work = builder.CreateAnd(builder.CreateICmpULT(place, threads), has_work);
    }
    for (CallInst* position : positions[mapping.axes[axis]]) {
      position->replaceAllUsesWith(place);
      position->eraseFromParent();
    }
  }

  BasicBlock* const idle = BasicBlock::Create(context, "idle", &entry);
  ReturnInst::Create(context, idle);
  builder.CreateCondBr(has_work, &body, idle);
}

} // namespace weft::compiler::ptx

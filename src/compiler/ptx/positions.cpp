#include "compiler/ptx/positions.hpp"

#include "compiler/ptx/functions.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

using Registers = std::array<Intrinsic::ID, 3>;
constexpr Registers thread_ids{Intrinsic::nvvm_read_ptx_sreg_tid_x,
                               Intrinsic::nvvm_read_ptx_sreg_tid_y,
                               Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Registers block_sizes{Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr Registers block_ids{Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                              Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                              Intrinsic::nvvm_read_ptx_sreg_ctaid_z};
constexpr std::array<StringLiteral, 3> item_names{"weft.item.x", "weft.item.y", "weft.item.z"};

} // namespace

CallInst* block_id(IRBuilder<>& builder, unsigned axis) {
  return builder.CreateIntrinsic(block_ids[axis], {});
}

CallInst* block_size(IRBuilder<>& builder, unsigned axis) {
  return builder.CreateIntrinsic(block_sizes[axis], {});
}

CallInst* thread_id(IRBuilder<>& builder, unsigned axis) {
  return builder.CreateIntrinsic(thread_ids[axis], {});
}

CallInst* item_position(IRBuilder<>& builder, unsigned dimension, uint64_t extent) {
  CallInst* const position = builder.CreateCall(pure_placeholder(
      *builder.GetInsertBlock()->getModule(), item_names[dimension], builder.getInt32Ty()));
  bound_position(*position, extent);
  return position;
}

std::optional<unsigned> dimension_of(const Value* position) {
  const auto* call = dyn_cast<CallInst>(position);
  if (const Function* callee = call ? call->getCalledFunction() : nullptr)
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      if (callee->getIntrinsicID() == block_ids[dimension] ||
          callee->getName() == item_names[dimension])
        return dimension;
  return std::nullopt;
}

SmallVector<CallInst*> positions_in(Function& function, unsigned dimension) {
  SmallVector<CallInst*> positions;
  for (Instruction& instruction : instructions(function))
    if (dimension_of(&instruction) == dimension)
      positions.push_back(cast<CallInst>(&instruction));
  return positions;
}

void bound_position(CallInst& position, uint64_t limit) {
  position.addRangeRetAttr({APInt(32, 0), APInt(32, std::max<uint64_t>(limit, 1))});
}

} // namespace weft::compiler::ptx

#include "compiler/common/primitives.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// Gives the users of `call` what `adapt` makes of a copy of it.
void adapt_result(Instruction& call, function_ref<Value*(IRBuilder<>&, Value*)> adapt) {
  IRBuilder<> builder(&call);
  call.replaceAllUsesWith(adapt(builder, builder.Insert(call.clone())));
  call.eraseFromParent();
}

} // namespace

Value* first_lane(IRBuilder<>& builder, uint32_t size) {
  return builder.CreateAnd(
      call_primitive(builder, Primitive::sub_group_local_id, builder.getInt32Ty()), ~(size - 1));
}

void split_warps(Function& function, uint32_t size) {
  if (size == warp_size)
    return;
  for (Instruction& call : make_early_inc_range(instructions(function))) {
    const std::optional<Primitive> primitive = primitive_of(call);
    if (primitive == Primitive::max_sub_group_size) {
      adapt_result(call, [&](IRBuilder<>& builder, Value*) { return builder.getInt32(size); });
    } else if (primitive == Primitive::sub_group_local_id) {
      adapt_result(call, [&](IRBuilder<>& builder, Value* lane) {
        return builder.CreateAnd(lane, size - 1);
      });
    } else if (primitive == Primitive::sub_group_ballot) {
      adapt_result(call, [&](IRBuilder<>& builder, Value* votes) {
        return builder.CreateAnd(builder.CreateLShr(votes, first_lane(builder, size)),
                                 maskTrailingOnes<uint32_t>(size));
      });
    } else if (primitive == Primitive::sub_group_shuffle) {
      IRBuilder<> builder(&call);
      Value* const lane = builder.CreateAnd(call.getOperand(1), size - 1);
      call.setOperand(1, builder.CreateOr(lane, first_lane(builder, size)));
    }
  }
}

} // namespace weft::compiler::ptx

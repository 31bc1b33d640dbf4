#include "compiler/common/compile_error.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/passes.hpp"

#include "compiler/ptx/positions.hpp"
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

class Lowering {
public:
  Lowering(Function& function, const Variant& variant, const Coverage& coverage)
      : function_(function), variant_(variant), coverage_(coverage),
        builder_(function.getContext()),
        id_type_(builder_.getIntNTy(variant.has(Fact::small_ids) ? 32 : 64)) {}

  Value* lower(CallInst& call, Primitive primitive) {
    builder_.SetInsertPoint(&call);
    const auto* constant =
        call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(call.getArgOperand(0));
    const uint64_t dimension = constant ? constant->getZExtValue() : 0;
    const auto as_result = [&](Value* id) { return builder_.CreateZExt(id, call.getType()); };
    switch (primitive) {
    case Primitive::global_id:
      return as_result(global_id(dimension));
    case Primitive::local_id:
      return as_result(local_id(dimension));
    case Primitive::group_id:
      return as_result(group_id(dimension));
    case Primitive::global_offset:
      return as_result(global_offset(dimension));
    case Primitive::global_size:
      return as_result(
          known_or_field(coverage_.global[dimension], offsetof(GridHeader, global), dimension));
    case Primitive::num_groups:
      return as_result(
          known_or_field(known_groups(dimension), offsetof(GridHeader, groups), dimension));
    case Primitive::local_size:
      return as_result(local_size(dimension));
    case Primitive::enqueued_local_size:
      return as_result(
          variant_.local_size[dimension] != 0
              ? local_size(dimension)
              : read_header(builder_, builder_.getInt32Ty(),
                            offsetof(GridHeader, enqueued_local) + dimension * sizeof(uint32_t)));
    case Primitive::work_dim:
      return read_header(builder_, builder_.getInt32Ty(), offsetof(GridHeader, dimensions));
    case Primitive::barrier:
      return builder_.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                                      {builder_.getInt32(0)});
    case Primitive::max_sub_group_size:
      return builder_.getInt32(warp_size);
    case Primitive::sub_group_local_id:
      return builder_.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
    case Primitive::is_local:
      return is_in_space(call, Intrinsic::nvvm_isspacep_shared);
    case Primitive::is_private:
      return is_in_space(call, Intrinsic::nvvm_isspacep_local);
    case Primitive::program_variables:
      return read_header(builder_, call.getType(), offsetof(GridHeader, program_variables));
    case Primitive::printf_buffer:
      return read_header(builder_, call.getType(), offsetof(GridHeader, printf_buffer));
    case Primitive::read_texture:
      return read_texture(call);
    case Primitive::sub_group_barrier:
    case Primitive::sub_group_ballot:
    case Primitive::sub_group_shuffle:
    case Primitive::textures_ready:
    case Primitive::claim:
      break;
    }
    throw CompileError("internal error: " + symbol_of(primitive).str() + " is left in the kernel");
  }

private:
  Value* global_id(uint64_t dimension) {
    if (coverage_.kind == Coverage::items)
      return add(item(dimension), global_offset(dimension));
    // A grid of partial groups has one block in that dimension, so its size does not matter.
    Value* in_grid = builder_.CreateMul(block(dimension), widen(local_size(dimension)), "", true,
                                        variant_.has(Fact::small_ids));
    Value* first = coverage_.kind == Coverage::grids
                       ? field(offsetof(GridHeader, first_id), dimension)
                       : global_offset(dimension);
    return add(add(in_grid, first), widen(local_id(dimension)));
  }

  Value* group_id(uint64_t dimension) {
    if (coverage_.kind == Coverage::items)
      return builder_.CreateUDiv(item(dimension), local_size(dimension));
    if (coverage_.kind == Coverage::groups)
      return block(dimension);
    return add(block(dimension), field(offsetof(GridHeader, first_group), dimension));
  }

  Value* global_offset(uint64_t dimension) {
    return variant_.has(Fact::zero_offset) ? ConstantInt::get(id_type_, 0)
                                           : field(offsetof(GridHeader, offset), dimension);
  }

  /// Zero if it is not known.
  uint64_t known_groups(uint64_t dimension) const {
    const uint32_t size = variant_.local_size[dimension];
    return size ? coverage_.global[dimension] / size : 0;
  }

  Value* known_or_field(uint64_t known, size_t offset, uint64_t dimension) {
    return known ? ConstantInt::get(id_type_, known) : field(offset, dimension);
  }

  Value* read_texture(CallInst& call) {
    CallInst* channels = builder_.CreateIntrinsic(Intrinsic::nvvm_tex_unified_2d_v4f32_f32,
                                                  SmallVector<Value*>(call.args()));
    // An image that a kernel samples cannot change while it runs.
    channels->setDoesNotAccessMemory();
    channels->addFnAttr(Attribute::WillReturn);
    Value* colour = PoisonValue::get(call.getType());
    for (unsigned channel = 0; channel < 4; ++channel)
      colour = builder_.CreateInsertElement(colour, builder_.CreateExtractValue(channels, channel),
                                            channel);
    return colour;
  }

  Value* is_in_space(CallInst& call, Intrinsic::ID test) {
    return builder_.CreateZExt(builder_.CreateIntrinsic(test, {call.getArgOperand(0)}),
                               call.getType());
  }

  Value* local_size(uint64_t dimension) {
    if (const uint32_t size = variant_.local_size[dimension])
      return builder_.getInt32(size);
    return block_size(builder_, dimension);
  }

  Value* local_id(uint64_t dimension) {
    const uint32_t size = variant_.local_size[dimension];
    if (size == 1)
      return builder_.getInt32(0);
    if (coverage_.kind == Coverage::items)
      return builder_.CreateURem(item(dimension), local_size(dimension));
    CallInst* id = thread_id(builder_, dimension);
    bound_position(*id, size ? size : max_block_size);
    return id;
  }

  Value* item(uint64_t dimension) {
    const uint64_t size = coverage_.global[dimension];
    if (size == 1)
      return builder_.getInt32(0);
    return item_position(builder_, dimension, size ? size : small_id_limit);
  }

  Value* block(uint64_t dimension) {
    CallInst* id = block_id(builder_, dimension);
    if (const uint64_t groups = known_groups(dimension))
      bound_position(*id, groups);
    return widen(id);
  }

  Value* field(size_t offset, uint64_t dimension) {
    Instruction* value = read_header(builder_, id_type_, offset + dimension * sizeof(uint64_t));
    if (variant_.has(Fact::small_ids))
      value->setMetadata(LLVMContext::MD_range,
                         MDBuilder(function_.getContext())
                             .createRange(APInt(32, 0), APInt(32, small_id_limit + 1)));
    return value;
  }

  Value* widen(Value* value) { return builder_.CreateZExt(value, id_type_); }
  Value* add(Value* left, Value* right) {
    return builder_.CreateAdd(left, right, "", true, variant_.has(Fact::small_ids));
  }

  Function& function_;
  const Variant& variant_;
  const Coverage& coverage_;
  IRBuilder<> builder_;
  IntegerType* id_type_;
};

} // namespace

void lower_primitives(Function& function, const Variant& variant, const Coverage& coverage) {
  Lowering lowering(function, variant, coverage);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
    // Clang took the intrinsics that built-ins name for ordinary functions, which are convergent.
    if (name.starts_with("llvm.nvvm.")) {
      call->setAttributes({});
      call->setCallingConv(CallingConv::C);
      Function& callee = *call->getCalledFunction();
      callee.setCallingConv(CallingConv::C);
      callee.setAttributes(Intrinsic::getAttributes(function.getContext(), callee.getIntrinsicID(),
                                                    callee.getFunctionType()));
    }
    const std::optional<Primitive> primitive = primitive_of(instruction);
    if (!primitive || primitive == Primitive::claim)
      continue;
    Value* result = lowering.lower(*call, *primitive);
    if (!call->use_empty())
      call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

} // namespace weft::compiler::ptx

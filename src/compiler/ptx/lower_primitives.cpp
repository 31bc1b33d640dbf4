#include "compiler/common/compile_error.hpp"
#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>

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
constexpr uint32_t warp_size = 32;
constexpr uint32_t whole_warp = ~0U;

class Lowering {
public:
  Lowering(Function& entry, const Variant& variant)
      : entry_(entry), variant_(variant), builder_(entry.getContext()), post_dominators_(entry),
        id_type_(builder_.getIntNTy(variant.small_ids ? 32 : 64)) {
    cycles_.compute(entry);
  }

  Value* lower(CallInst& call, StringRef name) {
    builder_.SetInsertPoint(&call);
    if (Value* id = work_item_function(call, name))
      return builder_.CreateZExt(id, call.getType());
    if (Value* result = group_function(call, name))
      return result;
    if (name == "is_local")
      return is_in_space(call, Intrinsic::nvvm_isspacep_shared);
    if (name == "is_private")
      return is_in_space(call, Intrinsic::nvvm_isspacep_local);
    if (name == "read_texture")
      return read_texture(call);
    if (name == "program_variables")
      return read_header(builder_, call.getType(), offsetof(GridHeader, program_variables));
    if (name == "printf_buffer")
      return read_header(builder_, call.getType(), offsetof(GridHeader, printf_buffer));
    throw CompileError("internal error: no primitive named " + name.str());
  }

private:
  Value* work_item_function(CallInst& call, StringRef name) {
    if (name == "work_dim")
      return read_header(builder_, builder_.getInt32Ty(), offsetof(GridHeader, dimensions));
    if (name == "max_sub_group_size")
      return builder_.getInt32(warp_size);
    if (name == "sub_group_local_id")
      return builder_.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
    const auto* constant =
        call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(call.getArgOperand(0));
    if (!constant)
      return nullptr;

    const uint64_t dimension = constant->getZExtValue();
    if (name == "global_id") {
      // A grid of partial groups has one block in that dimension, so its size does not matter.
      Value* in_grid = builder_.CreateMul(widen(block_id(dimension)), widen(local_size(dimension)),
                                          "", true, variant_.small_ids);
      return add(add(in_grid, field(offsetof(GridHeader, first_id), dimension)),
                 widen(local_id(dimension)));
    }
    if (name == "local_id")
      return local_id(dimension);
    if (name == "group_id")
      return add(widen(block_id(dimension)), field(offsetof(GridHeader, first_group), dimension));
    if (name == "global_offset")
      return variant_.zero_offset ? builder_.getInt32(0)
                                  : field(offsetof(GridHeader, offset), dimension);
    if (name == "global_size")
      return field(offsetof(GridHeader, global), dimension);
    if (name == "num_groups")
      return field(offsetof(GridHeader, groups), dimension);
    if (name == "local_size" || (name == "enqueued_local_size" && variant_.local_size[dimension]))
      return local_size(dimension);
    if (name == "enqueued_local_size")
      return read_header(builder_, builder_.getInt32Ty(),
                         offsetof(GridHeader, enqueued_local) + dimension * sizeof(uint32_t));
    return nullptr;
  }

  Value* group_function(CallInst& call, StringRef name) {
    if (name == "barrier")
      return builder_.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                                      {builder_.getInt32(0)});
    if (name == "sub_group_barrier")
      return builder_.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync,
                                      {builder_.getInt32(whole_warp)});
    if (name == "sub_group_ballot")
      return builder_.CreateIntrinsic(
          Intrinsic::nvvm_vote_ballot_sync,
          {lanes_here(call), builder_.CreateIsNotNull(call.getArgOperand(0))});
    if (name == "sub_group_shuffle")
      return builder_.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                                      {lanes_here(call), call.getArgOperand(0),
                                       call.getArgOperand(1), builder_.getInt32(warp_size - 1)});
    return nullptr;
  }

  /// Naming the whole warp makes it reconverge, which is right only where all of it must arrive.
  Value* lanes_here(CallInst& call) {
    BasicBlock* block = call.getParent();
    if (post_dominators_.dominates(block, &entry_.getEntryBlock()) && !cycles_.getCycle(block))
      return builder_.getInt32(whole_warp);
    return builder_.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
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
    return builder_.CreateIntrinsic(block_sizes[dimension], {});
  }

  Value* local_id(uint64_t dimension) {
    const uint32_t size = variant_.local_size[dimension];
    if (size == 1)
      return builder_.getInt32(0);
    CallInst* id = builder_.CreateIntrinsic(thread_ids[dimension], {});
    id->addRangeRetAttr({APInt(32, 0), APInt(32, size ? size : max_block_size)});
    return id;
  }

  Value* block_id(uint64_t dimension) { return builder_.CreateIntrinsic(block_ids[dimension], {}); }

  Value* field(size_t offset, uint64_t dimension) {
    LoadInst* value = read_header(builder_, id_type_, offset + dimension * sizeof(uint64_t));
    if (variant_.small_ids)
      value->setMetadata(
          LLVMContext::MD_range,
          MDBuilder(entry_.getContext()).createRange(APInt(32, 0), APInt(32, small_id_limit + 1)));
    return value;
  }

  Value* widen(Value* value) { return builder_.CreateZExt(value, id_type_); }
  Value* add(Value* left, Value* right) {
    return builder_.CreateAdd(left, right, "", true, variant_.small_ids);
  }

  Function& entry_;
  const Variant& variant_;
  IRBuilder<> builder_;
  PostDominatorTree post_dominators_;
  CycleInfo cycles_;
  IntegerType* id_type_;
};

} // namespace

void lower_primitives(Function& entry, const Variant& variant) {
  Lowering lowering(entry, variant);
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
    // Clang took the intrinsics that built-ins name for ordinary functions, which are convergent.
    if (name.starts_with("llvm.nvvm.")) {
      call->setAttributes({});
      call->setCallingConv(CallingConv::C);
      Function& callee = *call->getCalledFunction();
      callee.setCallingConv(CallingConv::C);
      callee.setAttributes(Intrinsic::getAttributes(entry.getContext(), callee.getIntrinsicID(),
                                                    callee.getFunctionType()));
    }
    if (!name.consume_front("__weft_"))
      continue;
    Value* result = lowering.lower(*call, name);
    if (!call->use_empty())
      call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

} // namespace weft::compiler::ptx

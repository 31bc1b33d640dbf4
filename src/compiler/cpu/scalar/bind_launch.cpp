#include "compiler/cpu/scalar/bind_launch.hpp"

#include "compiler/common/primitives.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/ir/item.hpp"

#include "compiler/common/call_graph.hpp"
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr size_t offset_field = offsetof(CpuLaunch, range.offset);
constexpr size_t global_field = offsetof(CpuLaunch, range.global);
constexpr size_t local_field = offsetof(CpuLaunch, range.local);
constexpr size_t groups_field = offsetof(CpuLaunch, groups);

/// One element of a Size3 in the launch, known to lie in [low, high] unless high is 0.
Value* load_size(IRBuilderBase& builder, Value* launch, size_t field, unsigned dimension,
                 uint64_t low, uint64_t high) {
  auto* load = cast<LoadInst>(load_word(builder, launch, field + dimension * sizeof(uint64_t)));
  if (high == 0)
    return load;
  load->mutateType(builder.getInt32Ty());
  load->setMetadata(
      LLVMContext::MD_range,
      MDBuilder(builder.getContext()).createRange(APInt(32, low), APInt(32, high + 1)));
  return load;
}

Value* enqueued_size(IRBuilderBase& builder, const Geometry& geometry, Value* launch,
                     unsigned dimension) {
  if (const uint32_t known = geometry.variant.local_size[dimension])
    return builder.getInt32(known);
  return load_size(builder, launch, local_field, dimension, 1, max_work_group_size);
}

uint64_t id_limit(const Geometry& geometry) {
  return geometry.variant.has(Fact::small_ids) ? small_id_limit : 0;
}

/// `own` gives the result, and the parameters that follow the usual ones.
Function* declare_item(Module& module, FunctionType* own, const KernelInfo& info,
                       const Geometry& geometry) {
  LLVMContext& context = module.getContext();
  Type* const pointer = PointerType::get(context, 0);
  Type* const i32 = Type::getInt32Ty(context);
  Type* const global_id = geometry.variant.has(Fact::small_ids) ? i32 : Type::getInt64Ty(context);
  Type* const id = geometry.ignores_groups ? global_id : i32;
  SmallVector<Type*> types{pointer, pointer,   pointer,   pointer,  pointer, pointer,
                           pointer, i32,       i32,       id,       id,      id,
                           id,      global_id, global_id, global_id};
  append_range(types, own->params());
  Function* const item = Function::Create(FunctionType::get(own->getReturnType(), types, false),
                                          Function::ExternalLinkage, "item", module);
  item->setDoesNotThrow();
  item->setConvergent();

  const auto describe_constant = [&](Parameter which, uint64_t bytes) {
    AttrBuilder attributes(context);
    attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
    parameter(*item, which)
        ->addAttrs(attributes.addDereferenceableAttr(bytes).addAlignmentAttr(
            which == Parameter::arguments ? max_alignment : alignof(CpuLaunch)));
  };
  describe_constant(Parameter::launch, sizeof(CpuLaunch));
  describe_constant(Parameter::arguments, info.argument_block_size);

  const auto bound = [&](Argument* argument, uint64_t end) {
    if (argument->getType() == i32)
      argument->addAttr(
          Attribute::get(context, Attribute::Range, ConstantRange(APInt(32, 0), APInt(32, end))));
  };
  constexpr uint64_t most_frame_items = frame_items_for_group(max_work_group_size);
  bound(parameter(*item, Parameter::frame_items), most_frame_items + 1);
  bound(parameter(*item, Parameter::item), most_frame_items);
  for (unsigned d = 0; d < 3; ++d) {
    const bool known = geometry.knows_group_size();
    bound(parameter(*item, Parameter::x, d), geometry.ignores_groups ? small_id_limit
                                             : known                 ? geometry.extent(d)
                                                                     : max_work_group_size);
    bound(parameter(*item, Parameter::group_x, d),
          divide_up(small_id_limit, known ? geometry.variant.local_size[d] : 1));
  }
  return item;
}

/// Computes what the primitives return, in the item function's first block.
class Primitives {
public:
  Primitives(IRBuilder<>& builder, Function& item, const Geometry& geometry)
      : builder_(builder), item_(item), geometry_(geometry),
        launch_(parameter(item, Parameter::launch)) {}

  /// Null for a call that stays.
  Value* replace(CallInst& call, Primitive primitive) {
    Value* const value = compute(call, primitive);
    if (!value)
      return nullptr;
    return call.getType()->isPointerTy() ? builder_.CreateIntToPtr(value, call.getType())
                                         : builder_.CreateZExtOrTrunc(value, call.getType());
  }

private:
  Value* compute(CallInst& call, Primitive primitive) {
    const auto* constant =
        call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(call.getArgOperand(0));
    const unsigned d = constant ? constant->getZExtValue() : 0;
    switch (primitive) {
    case Primitive::global_id:
      return global_id(d);
    case Primitive::local_id:
      return local_id(d);
    case Primitive::group_id:
      return group_id(d);
    case Primitive::global_offset:
      return offset(d);
    case Primitive::global_size:
      return load_size(builder_, launch_, global_field, d, 1, id_limit(geometry_));
    case Primitive::local_size:
      return local_size(d);
    case Primitive::enqueued_local_size:
      return enqueued_size(builder_, geometry_, launch_, d);
    case Primitive::num_groups:
      return load_size(builder_, launch_, groups_field, d, 1, id_limit(geometry_));
    case Primitive::work_dim:
      return load_word(builder_, launch_, offsetof(CpuLaunch, range.dimensions));
    case Primitive::max_sub_group_size:
      return builder_.getInt32(geometry_.sub_group_size);
    case Primitive::sub_group_local_id:
      return builder_.CreateAnd(parameter(item_, Parameter::x), geometry_.sub_group_size - 1);
    case Primitive::program_variables:
      return load_word(builder_, launch_, offsetof(CpuLaunch, program_variables));
    case Primitive::printf_buffer:
      return load_word(builder_, launch_, offsetof(CpuLaunch, printf_buffer));
    case Primitive::is_local:
      return lies_in(call, Parameter::locals, offsetof(CpuLaunch, local_bytes));
    case Primitive::is_private:
      return lies_in(call, Parameter::frames, offsetof(CpuLaunch, frame_bytes));
    case Primitive::barrier:
    case Primitive::sub_group_barrier:
    case Primitive::sub_group_ballot:
    case Primitive::sub_group_shuffle:
    case Primitive::claim:
    case Primitive::textures_ready:
    case Primitive::read_texture:
      break;
    }
    return nullptr;
  }

  Value* id(unsigned d) { return parameter(item_, Parameter::x, d); }

  /// Splits an id of a kernel that ignores groups into its group and its place there.
  Value* split_id(Instruction::BinaryOps division, unsigned d) {
    return builder_.CreateBinOp(
        division, id(d),
        builder_.CreateZExt(enqueued_size(builder_, geometry_, launch_, d), id(d)->getType()));
  }

  Value* group_id(unsigned d) {
    return geometry_.ignores_groups ? split_id(Instruction::UDiv, d)
                                    : parameter(item_, Parameter::group_x, d);
  }

  Value* local_size(unsigned d) {
    return emit_local_size(builder_, geometry_, launch_, group_id(d), d);
  }

  Value* offset(unsigned d) {
    if (geometry_.variant.has(Fact::zero_offset))
      return builder_.getInt32(0);
    return load_size(builder_, launch_, offset_field, d, 0, id_limit(geometry_));
  }

  Value* local_id(unsigned d) {
    if (geometry_.variant.local_size[d] == 1)
      return builder_.getInt32(0);
    if (geometry_.ignores_groups)
      return split_id(Instruction::URem, d);
    if (!geometry_.linear)
      return id(d);
    Value* rest = id(0);
    for (unsigned lower = 0; lower < d; ++lower)
      rest = builder_.CreateUDiv(rest, local_size(lower));
    return d == 2 ? rest : builder_.CreateURem(rest, local_size(d));
  }

  Value* global_id(unsigned d) {
    const bool small = geometry_.variant.has(Fact::small_ids);
    Value* position = id(d);
    if (!geometry_.ignores_groups) {
      Type* const type = group_id(d)->getType();
      Value* const size = builder_.CreateZExt(enqueued_size(builder_, geometry_, launch_, d), type);
      position = builder_.CreateAdd(builder_.CreateMul(group_id(d), size, "", true, small),
                                    builder_.CreateZExt(local_id(d), type), "", true, small);
    }
    return geometry_.variant.has(Fact::zero_offset)
               ? position
               : builder_.CreateAdd(position, offset(d), "", true, small);
  }

  Value* lies_in(CallInst& call, Parameter area, size_t size_field) {
    Value* const size = load_word(builder_, launch_, size_field);
    IRBuilder<> here(&call);
    Value* const distance =
        here.CreateSub(here.CreatePtrToInt(call.getArgOperand(0), here.getInt64Ty()),
                       here.CreatePtrToInt(parameter(item_, area), here.getInt64Ty()));
    return here.CreateZExt(here.CreateICmpULE(distance, size), call.getType());
  }

  IRBuilder<>& builder_;
  Function& item_;
  const Geometry& geometry_;
  Value* launch_;
};

uint64_t place_local_variables(IRBuilder<>& builder, Value* locals, Function& item) {
  const DataLayout& layout = item.getDataLayout();
  uint64_t end = 0;
  for (GlobalVariable& variable : make_early_inc_range(item.getParent()->globals())) {
    if (variable.getAddressSpace() != local_space)
      continue;
    const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
    const uint64_t offset = round_up(
        end, std::max<uint64_t>(variable.getPointerAlignment(layout).value(), size >= 64 ? 64 : 8));
    end = offset + size;
    convertUsersOfConstantsToInstructions({&variable});
    Value* const address =
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), locals, offset, variable.getName());
    variable.replaceUsesWithIf(address, [](Use& use) { return isa<Instruction>(use.getUser()); });
    if (variable.use_empty())
      variable.eraseFromParent();
  }
  return round_up(end, max_alignment);
}

Value* load_argument(IRBuilder<>& builder, Function& item, const Argument& argument,
                     const ArgumentInfo& info, Value* dynamic_locals) {
  Value* const slot = builder.CreateConstInBoundsGEP1_64(
      builder.getInt8Ty(), parameter(item, Parameter::arguments), info.offset);
  const Align alignment = commonAlignment(Align(max_alignment), info.offset);
  if (info.kind == ArgumentInfo::Kind::local)
    return builder.CreateInBoundsPtrAdd(dynamic_locals, load_word(builder, slot, 0));
  if (Type* const type = argument.getParamByValType()) {
    // Each work-item may change its own copy. LLVM removes those that are only read.
    AllocaInst* const copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
    builder.CreateMemCpy(copy, copy->getAlign(), slot, alignment,
                         item.getDataLayout().getTypeAllocSize(type));
    return builder.CreateAddrSpaceCast(copy, argument.getType());
  }
  LoadInst* const load =
      builder.CreateAlignedLoad(argument.getType(), slot, alignment, argument.getName());
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

/// Returns the end of a new first block.
Instruction* move_body(Function& from, Function& to) {
  to.splice(to.end(), &from);
  BasicBlock& body = to.front();
  BasicBlock* const first = BasicBlock::Create(to.getContext(), "entry", &to, &body);
  for (Instruction& instruction : make_early_inc_range(body))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(*first, first->end());
  return BranchInst::Create(&body, first);
}

void replace_primitives(IRBuilder<>& builder, Function& function, const Geometry& geometry) {
  Primitives primitives(builder, function, geometry);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const std::optional<Primitive> primitive = primitive_of(instruction);
    if (Value* value =
            primitive ? primitives.replace(cast<CallInst>(instruction), *primitive) : nullptr) {
      instruction.replaceAllUsesWith(value);
      instruction.eraseFromParent();
    }
  }
}

/// Its callers are bound already.
Function* bind_helper(Function& helper, const KernelInfo& info, const Geometry& geometry) {
  Function* const bound =
      declare_item(*helper.getParent(), helper.getFunctionType(), info, geometry);
  bound->setName("helper." + helper.getName());
  bound->setLinkage(Function::InternalLinkage);
  IRBuilder<> builder(move_body(helper, *bound));
  for (auto [old, own] : zip_equal(helper.args(), own_parameters(*bound)))
    old.replaceAllUsesWith(&own);
  replace_primitives(builder, *bound, geometry);
  for (User* user : make_early_inc_range(helper.users())) {
    auto* const call = cast<CallInst>(user);
    SmallVector<Value*> arguments;
    for (unsigned index = 0; index < item_parameters; ++index)
      arguments.push_back(passed_to_helper(*call->getFunction()->getArg(index)));
    append_range(arguments, call->args());
    call->replaceAllUsesWith(IRBuilder<>(call).CreateCall(bound, arguments));
    call->eraseFromParent();
  }
  helper.eraseFromParent();
  return bound;
}

} // namespace

uint32_t Geometry::extent(unsigned dimension) const {
  const auto& size = variant.local_size;
  if (!linear)
    return size[swaps_axes && dimension < 2 ? 1 - dimension : dimension];
  return dimension == 0 ? size[0] * size[1] * size[2] : 1;
}

Geometry choose_geometry(const LoweredKernel& lowered, const Variant& variant, unsigned width) {
  const KernelInfo& kernel = lowered.info;
  Geometry geometry{.variant = variant,
                    .ignores_groups = !kernel.observes_groups && !kernel.uses_sub_groups,
                    .sub_group_size = kernel.sub_group_size,
                    .width = width};
  if (!geometry.knows_group_size()) {
    geometry.linear = kernel.uses_sub_groups;
    return geometry;
  }
  const uint32_t row = variant.local_size[0];
  if (row * variant.local_size[1] * variant.local_size[2] < width && isPowerOf2_32(row) &&
      !kernel.uses_sub_groups && kernel.local_memory == 0 &&
      std::ranges::count(kernel.arguments, ArgumentInfo::Kind::local, &ArgumentInfo::kind) == 0 &&
      none_of(instructions(lowered.function), meets_others)) {
    geometry.ignores_groups = true;
    return geometry;
  }
  const bool short_rows = row < width && (isPowerOf2_32(row) || row < 4);
  geometry.linear = variant.local_size[1] * variant.local_size[2] > 1 &&
                    (kernel.uses_sub_groups ? row % kernel.sub_group_size != 0 : short_rows);
  return geometry;
}

Value* emit_local_size(IRBuilderBase& builder, const Geometry& geometry, Value* launch,
                       Value* group, unsigned dimension) {
  Value* const enqueued = enqueued_size(builder, geometry, launch, dimension);
  if (isa<Constant>(enqueued))
    return enqueued;
  Value* const full = builder.CreateZExt(enqueued, group->getType());
  Value* const left =
      builder.CreateSub(load_size(builder, launch, global_field, dimension, 1, id_limit(geometry)),
                        builder.CreateMul(group, full));
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(Intrinsic::umin, left, full),
                             builder.getInt32Ty());
}

BoundKernel bind_launch(Function& kernel, const KernelInfo& info, const Geometry& geometry) {
  std::vector<Function*> helpers = reachable_helpers(kernel);
  Function* const item = declare_item(
      *kernel.getParent(), FunctionType::get(kernel.getReturnType(), false), info, geometry);
  IRBuilder<> builder(move_body(kernel, *item));

  Value* const locals = builder.CreateAddrSpaceCast(parameter(*item, Parameter::locals),
                                                    builder.getPtrTy(local_space));
  const uint64_t local_bytes = place_local_variables(builder, locals, *item);
  Value* const dynamic_locals =
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), locals, local_bytes);
  for (auto [argument, argument_info] : zip_equal(kernel.args(), info.arguments))
    if (!argument.use_empty())
      argument.replaceAllUsesWith(
          load_argument(builder, *item, argument, argument_info, dynamic_locals));

  replace_primitives(builder, *item, geometry);
  kernel.eraseFromParent();
  for (Function*& helper : reverse(helpers))
    helper = bind_helper(*helper, info, geometry);
  return {.item = item, .helpers = std::move(helpers), .local_bytes = local_bytes};
}

} // namespace weft::compiler::cpu

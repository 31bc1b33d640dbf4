#include "compiler/ptx/bounds/check_bounds.hpp"

#include "artifact/finding.hpp"
#include "compiler/common/accesses.hpp"
#include "compiler/common/debug_info.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/ptx/bounds/origins.hpp"
#include "compiler/ptx/bounds/search.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// No instruction of the card needs more.
constexpr Align widest_alignment = Align::Constant<16>();

const char* action_of(const Access& access) {
  return access.kind == CheckSite::Kind::read    ? "read"
         : access.kind == CheckSite::Kind::write ? "write"
                                                 : "atomic";
}

/// The kernel cannot tell apart work-items that differ only in other dimensions, and forms are
/// chosen by the dimensions that it uses.
unsigned dimensions_used(Function& kernel) {
  uint64_t last = 0;
  for (const Instruction& call : instructions(kernel)) {
    const std::optional<Primitive> primitive = primitive_of(call);
    if (is_contained({Primitive::global_id, Primitive::local_id, Primitive::group_id}, primitive))
      last = std::max(last, cast<ConstantInt>(call.getOperand(0))->getZExtValue());
    else if (primitive == Primitive::sub_group_local_id)
      return 3;
  }
  return last + 1;
}

Value* call_pure(IRBuilder<>& builder, Primitive primitive, Type* result, Value* operand) {
  CallInst* const call = call_primitive(builder, primitive, result, {operand});
  call->setDoesNotAccessMemory();
  return call;
}

class Checks {
public:
  explicit Checks(LoweredKernel& kernel)
      : kernel_(kernel), function_(*kernel.function), origins_(kernel, info_.objects),
        dimensions_(dimensions_used(function_)),
        records_(stand_in(function_, PointerType::get(function_.getContext(), global_space))),
        ranges_(stand_in(function_, records_->getType())),
        range_count_(stand_in(function_, Type::getInt64Ty(function_.getContext()))) {
    MDBuilder metadata(function_.getContext());
    scope_ =
        MDNode::get(function_.getContext(),
                    metadata.createAnonymousAliasScope(metadata.createAnonymousAliasScopeDomain()));
  }

  BoundsInfo run() {
    std::vector<std::pair<Instruction*, Test>> tests;
    const std::vector<Instruction*> body(pointer_iterator(inst_begin(function_)),
                                         pointer_iterator(inst_end(function_)));
    // A guarded load becomes a phi, which would hide the pointers that arguments hold.
    for (Instruction* instruction : body)
      for (const Access& access : accesses_of(*instruction)) {
        instruction->setMetadata(
            LLVMContext::MD_noalias,
            MDNode::concatenate(instruction->getMetadata(LLVMContext::MD_noalias), scope_));
        if (const std::optional<Test> made = test(*instruction, access))
          tests.emplace_back(instruction, *made);
      }
    for (const auto& [instruction, made] : tests)
      guard(*instruction, made);
    bind_arguments();
    return std::move(info_);
  }

private:
  struct Test {
    Value* passes;
    Value* object; ///< Plus one
    Value* offset;
    uint64_t site = 0;
  };

  std::optional<Test> test(Instruction& instruction, Access access) {
    // printf keeps to its buffer by itself.
    if (any_of(roots_of(*access.pointer),
               [](const Value* root) { return primitive_of(*root) == Primitive::printf_buffer; }))
      return std::nullopt;
    IRBuilder<> builder(&instruction);
    access.length = builder.CreateZExt(access.length, builder.getInt64Ty());
    access.alignment = std::min(access.alignment, widest_alignment);
    std::optional<Test> made = origins_.trace(*access.pointer, access.alignment)
                                   ? test_by_origin(builder, access)
                                   : test_by_address(builder, access);
    if (!made)
      return std::nullopt;
    const auto* const size = dyn_cast<ConstantInt>(access.length);
    made->passes = builder.CreateAnd(
        made->passes,
        builder.CreateIsNull(builder.CreateAnd(made->offset, access.alignment.value() - 1)));
    if (!size)
      made->passes = builder.CreateOr(made->passes, builder.CreateIsNull(access.length));
    if (made->passes == builder.getTrue())
      return std::nullopt;
    made->site = info_.sites.size();
    info_.sites.push_back(
        {action_of(access), static_cast<uint32_t>(size ? size->getZExtValue() : 0),
         static_cast<uint32_t>(access.alignment.value()), source_line(instruction)});
    return made;
  }

  Test test_by_origin(IRBuilder<>& builder, const Access& access) {
    const auto [object, offset, size] = origins_.of(*access.pointer);
    Value* const limit = builder.CreateSelect(
        builder.CreateICmpUGE(size, access.length),
        builder.CreateAdd(builder.CreateSub(size, access.length), builder.getInt64(1)),
        builder.getInt64(0));
    return {builder.CreateICmpULT(offset, limit), builder.CreateAdd(object, builder.getInt64(1)),
            offset};
  }

  std::optional<Test> test_by_address(IRBuilder<>& builder, const Access& access) {
    const unsigned space = access.pointer->get()->getType()->getPointerAddressSpace();
    if (space == private_space || space == local_space)
      return std::nullopt;
    if (!search_)
      search_ = &add_range_search(*kernel_.module);
    info_.searches = true;
    Value* const address = builder.CreatePtrToInt(*access.pointer, builder.getInt64Ty());
    Value* found = builder.CreateCall(search_, {ranges_, range_count_, address, access.length});
    if (space == generic_space)
      for (const Primitive query : {Primitive::is_local, Primitive::is_private})
        found = builder.CreateOr(found,
                                 call_pure(builder, query, builder.getInt32Ty(), *access.pointer));
    return Test{builder.CreateIsNotNull(found), builder.getInt64(BoundsRecord::no_object), address};
  }

  void guard(Instruction& access, const Test& test) {
    Instruction *good = nullptr, *bad = nullptr;
    SplitBlockAndInsertIfThenElse(test.passes, access.getIterator(), &good, &bad,
                                  MDBuilder(access.getContext()).createLikelyBranchWeights());
    IRBuilder<> builder(bad);
    if (!access.use_empty()) {
      PHINode* const result = IRBuilder<>(&access).CreatePHI(access.getType(), 2);
      access.replaceAllUsesWith(result);
      result->addIncoming(&access, good->getParent());
      result->addIncoming(harmless_result(builder, access), bad->getParent());
    }
    access.moveBefore(good->getIterator());

    Value* const who = builder.CreateOr(builder.CreateShl(test.object, BoundsRecord::item_bits),
                                        linear_id(builder));
    Value* record = PoisonValue::get(FixedVectorType::get(builder.getInt64Ty(), 2));
    record = builder.CreateInsertElement(builder.CreateInsertElement(record, who, uint64_t{0}),
                                         test.offset, 1);
    builder
        .CreateAlignedStore(record,
                            builder.CreateConstGEP1_64(record->getType(), records_, test.site),
                            Align(alignof(BoundsRecord)))
        ->setMetadata(LLVMContext::MD_alias_scope, scope_);
  }

  /// A compare-and-swap succeeds, so that its loop ends.
  static Value* harmless_result(IRBuilder<>& builder, Instruction& access) {
    Value* const zero = Constant::getNullValue(access.getType());
    auto* const swap = dyn_cast<AtomicCmpXchgInst>(&access);
    return swap ? builder.CreateInsertValue(builder.CreateInsertValue(zero, builder.getTrue(), 1),
                                            swap->getCompareOperand(), 0)
                : zero;
  }

  Value* linear_id(IRBuilder<>& builder) const {
    Value* id = builder.getInt64(0);
    for (unsigned dimension = dimensions_; dimension-- > 0;) {
      const auto ask = [&](Primitive primitive) {
        return call_pure(builder, primitive, builder.getInt64Ty(), builder.getInt32(dimension));
      };
      id = builder.CreateMul(id, ask(Primitive::global_size));
      id = builder.CreateAdd(id, ask(Primitive::global_id));
      id = builder.CreateSub(id, ask(Primitive::global_offset));
    }
    return id;
  }

  void bind_arguments() {
    ranges_->replaceAllUsesWith(IRBuilder<>(records_->getNextNode())
                                    .CreateConstGEP1_64(Type::getInt8Ty(function_.getContext()),
                                                        records_,
                                                        info_.sites.size() * sizeof(BoundsRecord)));
    ranges_->eraseFromParent();
    if (info_.sites.empty())
      return;
    SmallVector<Instruction*> added{records_, range_count_};
    append_range(added, origins_.measures());
    SmallVector<Type*> types(function_.getFunctionType()->params());
    for (const Instruction* each : added)
      types.push_back(each->getType());
    Function* const longer =
        Function::Create(FunctionType::get(function_.getReturnType(), types, false),
                         function_.getLinkage(), "", kernel_.module.get());
    longer->copyAttributesFrom(&function_);
    longer->copyMetadata(&function_, 0);
    longer->takeName(&function_);
    longer->splice(longer->begin(), &function_);
    for (auto [old, parameter] : zip(function_.args(), longer->args())) {
      parameter.takeName(&old);
      old.replaceAllUsesWith(&parameter);
    }
    for (auto [each, parameter] : zip(added, drop_begin(longer->args(), function_.arg_size()))) {
      each->replaceAllUsesWith(&parameter);
      each->eraseFromParent();
    }
    function_.eraseFromParent();
    kernel_.function = longer;
    add_bounds_arguments(kernel_.info, info_);
  }

  LoweredKernel& kernel_;
  Function& function_;
  BoundsInfo info_;
  Origins origins_;
  unsigned dimensions_;
  Instruction* records_;
  Instruction* ranges_;
  Instruction* range_count_;
  Function* search_ = nullptr;
  MDNode* scope_ = nullptr; ///< The records', which no access of the kernel's reaches
};

} // namespace

BoundsInfo check_bounds(LoweredKernel& kernel) {
  name_arguments(kernel.info);
  return Checks(kernel).run();
}

} // namespace weft::compiler::ptx

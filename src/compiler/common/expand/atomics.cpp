#include "compiler/common/expand/expand.hpp"

#include "compiler/common/lowered_kernel.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// An order or a scope that is not a constant is taken as the strongest.
AtomicOrdering ordering_of(const Value* order) {
  const auto* constant = dyn_cast<ConstantInt>(order);
  switch (constant ? constant->getZExtValue() : __ATOMIC_SEQ_CST) {
  case __ATOMIC_RELAXED:
    return AtomicOrdering::Monotonic;
  case __ATOMIC_ACQUIRE:
    return AtomicOrdering::Acquire;
  case __ATOMIC_RELEASE:
    return AtomicOrdering::Release;
  case __ATOMIC_ACQ_REL:
    return AtomicOrdering::AcquireRelease;
  default:
    return AtomicOrdering::SequentiallyConsistent;
  }
}

StringRef scope_of(const Value* scope) {
  enum MemoryScope { work_item, work_group, device, all_devices, sub_group };
  const auto* constant = dyn_cast<ConstantInt>(scope);
  if (!constant || constant->equalsInt(all_devices))
    return "";
  return constant->equalsInt(device) ? "device" : "workgroup";
}

AtomicRMWInst::BinOp operation_of(StringRef name, bool floating, bool is_signed) {
  using Op = AtomicRMWInst;
  return StringSwitch<Op::BinOp>(name)
      .Cases({"add", "inc"}, floating ? Op::FAdd : Op::Add)
      .Cases({"sub", "dec"}, floating ? Op::FSub : Op::Sub)
      .Case("min", floating    ? Op::FMin
                   : is_signed ? Op::Min
                               : Op::UMin)
      .Case("max", floating    ? Op::FMax
                   : is_signed ? Op::Max
                               : Op::UMax)
      .Case("and", Op::And)
      .Case("or", Op::Or)
      .Case("xor", Op::Xor)
      .Cases({"xchg", "exchange"}, Op::Xchg)
      .Default(Op::BAD_BINOP);
}

class AtomicCall {
public:
  AtomicCall(const BuiltinCall& builtin, StringRef name)
      : builtin_(builtin), builder_(builtin.builder), pointer_(builtin.argument(0)), name_(name) {
    const bool is_explicit = name_.consume_back("_explicit");
    const bool legacy =
        !name_.consume_front("fetch_") && is_contained({"add", "sub", "inc", "dec", "min", "max",
                                                        "and", "or", "xor", "xchg", "cmpxchg"},
                                                       name_);
    order_ = legacy ? AtomicOrdering::Monotonic : AtomicOrdering::SequentiallyConsistent;
    StringRef scope = "device";
    if (is_explicit) {
      SmallVector<AtomicOrdering, 2> orders;
      for (auto [type, value] : zip(builtin.signature.parameters, builtin.call.args())) {
        if (type.element == "12memory_order")
          orders.push_back(ordering_of(value));
        else if (type.element == "12memory_scope")
          scope = scope_of(value);
      }
      if (!orders.empty())
        order_ = getMergedAtomicOrdering(orders.front(), orders.back());
    }
    if (pointer_->stripPointerCasts()->getType()->getPointerAddressSpace() == local_space)
      scope = "workgroup";
    scope_ = builder_.getContext().getOrInsertSyncScopeID(scope);
  }

  Value* expand() {
    Type* type = builtin_.call.getType();
    if (name_ == "init")
      return builder_.CreateStore(builtin_.argument(1), pointer_);
    if (name_ == "load")
      return load(type);
    if (name_ == "store")
      return store(builtin_.argument(1));
    if (name_ == "flag_clear")
      return store(builder_.getInt32(0));
    if (name_ == "flag_test_and_set")
      return builder_.CreateZExt(
          builder_.CreateIsNotNull(modify(AtomicRMWInst::Xchg, builder_.getInt32(1))), type);
    if (name_ == "cmpxchg")
      return builder_.CreateBitCast(
          builder_.CreateExtractValue(exchange_if(builtin_.argument(1), builtin_.argument(2)), 0),
          type);
    if (name_ == "compare_exchange_strong" || name_ == "compare_exchange_weak")
      return builder_.CreateZExt(compare_exchange(), type);

    const AtomicRMWInst::BinOp operation = operation_of(
        name_, type->isFloatingPointTy(), builtin_.signature.parameters[0].is_signed());
    if (operation == AtomicRMWInst::BAD_BINOP)
      return nullptr;
    const bool by_one = name_ == "inc" || name_ == "dec";
    return modify(operation, by_one ? ConstantInt::get(type, 1) : builtin_.argument(1));
  }

private:
  Value* as_integer(Value* value) {
    return builder_.CreateBitCast(value,
                                  builder_.getIntNTy(value->getType()->getScalarSizeInBits()));
  }

  Value* load(Type* type) {
    LoadInst* value =
        builder_.CreateLoad(builder_.getIntNTy(type->getScalarSizeInBits()), pointer_);
    value->setAtomic(AtomicCmpXchgInst::getStrongestFailureOrdering(order_), scope_);
    return builder_.CreateBitCast(value, type);
  }

  Value* store(Value* value) {
    StoreInst* instruction = builder_.CreateStore(as_integer(value), pointer_);
    const bool acquires = isAcquireOrStronger(order_);
    instruction->setAtomic(acquires ? AtomicOrdering::SequentiallyConsistent : order_, scope_);
    return instruction;
  }

  Value* modify(AtomicRMWInst::BinOp operation, Value* value) {
    Value* operand = operation == AtomicRMWInst::Xchg ? as_integer(value) : value;
    return builder_.CreateBitCast(
        builder_.CreateAtomicRMW(operation, pointer_, operand, {}, order_, scope_),
        value->getType());
  }

  Value* exchange_if(Value* expected, Value* desired) {
    return builder_.CreateAtomicCmpXchg(
        pointer_, as_integer(expected), as_integer(desired), {}, order_,
        AtomicCmpXchgInst::getStrongestFailureOrdering(order_), scope_);
  }

  /// After a success another work-item may own `expected`, so only a failure writes to it.
  Value* compare_exchange() {
    Value* expected = builtin_.argument(1);
    Value* desired = as_integer(builtin_.argument(2));
    Value* outcome = exchange_if(builder_.CreateLoad(desired->getType(), expected), desired);
    Value* success = builder_.CreateExtractValue(outcome, 1);
    if (!isa<AllocaInst>(expected->stripPointerCasts()))
      builder_.SetInsertPoint(
          SplitBlockAndInsertIfElse(success, builtin_.call.getIterator(), false));
    builder_.CreateStore(builder_.CreateExtractValue(outcome, 0), expected);
    builder_.SetInsertPoint(&builtin_.call);
    return success;
  }

  const BuiltinCall& builtin_;
  IRBuilderBase& builder_;
  Value* pointer_;
  StringRef name_;
  AtomicOrdering order_;
  SyncScope::ID scope_;
};

Value* fence(const BuiltinCall& builtin, AtomicOrdering order, StringRef scope) {
  constexpr uint64_t local_fence = 1;
  const auto* flags = dyn_cast<ConstantInt>(builtin.argument(0));
  if (order == AtomicOrdering::Monotonic)
    return builtin.argument(0);
  if (flags && flags->equalsInt(local_fence))
    scope = "workgroup";
  return builtin.builder.CreateFence(order,
                                     builtin.call.getContext().getOrInsertSyncScopeID(scope));
}

} // namespace

Value* expand_atomic(const BuiltinCall& builtin) {
  StringRef name = builtin.signature.name;
  const std::vector<ParameterType>& parameters = builtin.signature.parameters;
  if (parameters.empty())
    return nullptr;
  // The specification promises only the work-group, but programs use these between groups.
  if (name == "mem_fence" || name == "read_mem_fence" || name == "write_mem_fence")
    return fence(builtin, AtomicOrdering::AcquireRelease, "device");
  if (name == "atomic_work_item_fence" && parameters.size() == 3)
    return fence(builtin, ordering_of(builtin.argument(1)), scope_of(builtin.argument(2)));
  if (parameters[0].is_pointer && (name.consume_front("atomic_") || name.consume_front("atom_")))
    return AtomicCall(builtin, name).expand();
  return nullptr;
}

} // namespace weft::compiler

#include "compiler/check/mark_indices.hpp"

#include "compiler/check/accesses.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

constexpr unsigned mark_operands = 5;

Value* without_casts(Value* pointer) {
  while (isa<AddrSpaceCastOperator>(pointer))
    pointer = cast<User>(pointer)->getOperand(0);
  return pointer;
}

/// Its bounds are checked anyway.
bool is_whole_variable(Value* pointer, Type* array) {
  const auto* const local = dyn_cast<AllocaInst>(pointer);
  const auto* const global = dyn_cast<GlobalVariable>(pointer);
  return (local && local->getAllocatedType() == array) ||
         (global && global->getValueType() == array);
}

/// `size` is that of the access, or 0 if it is the element's.
void mark(Instruction& access, Value* pointer, uint64_t size, CheckSite::Kind kind) {
  const DataLayout& layout = access.getDataLayout();
  IRBuilder<> builder(&access);
  Type* expected = nullptr;
  for (auto* step = dyn_cast<GEPOperator>(without_casts(pointer)); step && step->hasIndices();
       step = dyn_cast<GEPOperator>(without_casts(step->getPointerOperand()))) {
    Type* const element = step->getResultElementType();
    if (size == 0)
      size = layout.getTypeStoreSize(element);
    if (expected ? element != expected : size > layout.getTypeAllocSize(element))
      return;
    expected = step->getSourceElementType();
    Type* outer = expected;
    for (auto place = std::next(gep_type_begin(step)); place != gep_type_end(step); ++place) {
      const auto* const array = dyn_cast<ArrayType>(std::exchange(outer, place.getIndexedType()));
      if (!array || array->getNumElements() <= 1 ||
          (array == expected &&
           is_whole_variable(without_casts(step->getPointerOperand()), expected)))
        continue;
      Value* const index = builder.CreateSExtOrTrunc(place.getOperand(), builder.getInt64Ty());
      if (const auto* known = dyn_cast<ConstantInt>(index);
          known && known->getValue().ult(array->getNumElements()))
        continue;
      builder.CreateIntrinsic(Intrinsic::fake_use,
                              {pointer, index, builder.getInt64(array->getNumElements()),
                               builder.getInt32(size),
                               builder.getInt32(static_cast<uint32_t>(kind))});
    }
    // Clang selects with a first index of zero, and moves a pointer with that index alone.
    if (step->getNumIndices() == 1 ||
        !PatternMatch::match(step->getOperand(1), PatternMatch::m_Zero()))
      return;
  }
}

bool calls_atomic(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallInst>(&instruction);
  const Function* const callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() && callee->getName().starts_with("_Z") &&
         callee->getName().ltrim("_Z0123456789").starts_with("atom") && !call->arg_empty() &&
         call->getArgOperand(0)->getType()->isPointerTy();
}

} // namespace

void mark_indices(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (calls_atomic(instruction))
      mark(instruction, instruction.getOperand(0), 0, CheckSite::Kind::atomic_update);
    for (const Access& access : accesses_of(instruction))
      if (access.size() != 0 && access.size() <= UINT32_MAX)
        mark(instruction, *access.pointer, access.size(), access.kind);
  }
}

std::optional<IndexMark> as_index_mark(Instruction& instruction) {
  auto* const call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || call->getIntrinsicID() != Intrinsic::fake_use || call->arg_size() != mark_operands)
    return std::nullopt;
  const auto number = [&](unsigned operand) {
    return cast<ConstantInt>(call->getArgOperand(operand))->getZExtValue();
  };
  return IndexMark{
      call,      call->getArgOperand(0),           call->getArgOperand(1),
      number(2), static_cast<uint32_t>(number(3)), static_cast<CheckSite::Kind>(number(4))};
}

} // namespace weft::compiler::check

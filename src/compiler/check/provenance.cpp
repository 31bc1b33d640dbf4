#include "compiler/check/provenance.hpp"

#include "compiler/common/primitives.hpp"

#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace weft::compiler::check {

using namespace llvm;

Provenance::Provenance(ItemFunction& item) : item_(item) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : item.function().getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      if (variable->getAllocatedType()->isPointerTy() && isAllocaPromotable(variable))
        variables.push_back(variable);

  IRBuilder<> builder(item.end_of_setup());
  for (AllocaInst* variable : variables) {
    companions_[variable] = builder.CreateAlloca(builder.getInt32Ty());
    builder.CreateStore(builder.getInt32(unknown_object), companions_[variable]);
  }
  for (AllocaInst* variable : variables)
    for (User* user : variable->users())
      if (auto* store = dyn_cast<StoreInst>(user))
        IRBuilder<>(store).CreateStore(of(store->getValueOperand()), companions_[variable]);
}

Value* Provenance::of(Value* pointer) {
  if (Value* const known = known_.lookup(pointer))
    return known;
  Value* const derived = derive(pointer);
  return known_[pointer] = derived;
}

Value* Provenance::derive(Value* pointer) {
  IRBuilder<> builder(pointer->getContext());
  if (const uint32_t object = item_.object_at(pointer); object != unknown_object)
    return builder.getInt32(object);
  if (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(pointer))
    return of(cast<User>(pointer)->getOperand(0));

  if (auto* instruction = dyn_cast<Instruction>(pointer))
    builder.SetInsertPoint(instruction);
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    PHINode* const merged = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
    known_[phi] = merged;
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      merged->addIncoming(of(value), block);
    return merged;
  }
  if (auto* select = dyn_cast<SelectInst>(pointer))
    return builder.CreateSelect(select->getCondition(), of(select->getTrueValue()),
                                of(select->getFalseValue()));
  if (auto* load = dyn_cast<LoadInst>(pointer))
    if (AllocaInst* const companion = companions_.lookup(load->getPointerOperand()))
      return builder.CreateLoad(builder.getInt32Ty(), companion);
  if (primitive_of(*pointer) == Primitive::printf_buffer)
    return builder.getInt32(printf_object);
  return builder.getInt32(unknown_object);
}

} // namespace weft::compiler::check

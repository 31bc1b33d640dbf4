#include "compiler/ptx/space_mapper.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler::ptx {

using namespace llvm;

Type* SpaceMapper::remapType(Type* type) {
  if (Type* known = types_.lookup(type))
    return known;
  Type* mapped = translate(type);
  return types_[type] = mapped;
}

Value* SpaceMapper::materialize(Value* value) {
  if (auto* callee = dyn_cast<Function>(value))
    return redeclare(*callee);
  auto* expression = dyn_cast<ConstantExpr>(value);
  if (!expression || expression->getOpcode() != Instruction::AddrSpaceCast)
    return nullptr;
  Type* type = remapType(expression->getType());
  Constant* source = map(expression->getOperand(0));
  return source->isNullValue() ? Constant::getNullValue(type)
                               : ConstantExpr::getPointerCast(source, type);
}

Constant* SpaceMapper::map(Constant* constant) {
  return MapValue(constant, values, RF_None, this, this);
}

Type* SpaceMapper::translate(Type* type) {
  if (type->isPointerTy())
    return PointerType::get(type->getContext(), new_space_(type->getPointerAddressSpace()));
  SmallVector<Type*> parts;
  for (Type* part : type->subtypes())
    parts.push_back(remapType(part));
  if (equal(parts, type->subtypes()))
    return type;
  if (auto* array = dyn_cast<ArrayType>(type))
    return ArrayType::get(parts[0], array->getNumElements());
  if (auto* vector = dyn_cast<VectorType>(type))
    return VectorType::get(parts[0], vector->getElementCount());
  if (auto* record = dyn_cast<StructType>(type))
    return StructType::get(type->getContext(), parts, record->isPacked());
  return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
}

Function* SpaceMapper::redeclare(Function& callee) {
  auto* type = cast<FunctionType>(remapType(callee.getFunctionType()));
  if (type == callee.getFunctionType())
    return &callee;
  SmallVector<Type*> overloads;
  if (callee.isIntrinsic() &&
      Intrinsic::getIntrinsicSignature(callee.getIntrinsicID(), type, overloads))
    return Intrinsic::getOrInsertDeclaration(callee.getParent(), callee.getIntrinsicID(),
                                             overloads);
  Function* mapped = Function::Create(type, callee.getLinkage(), "", callee.getParent());
  mapped->copyAttributesFrom(&callee);
  mapped->takeName(&callee);
  return mapped;
}

void simplify_casts(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* const cast = dyn_cast<AddrSpaceCastInst>(&instruction);
    if (!cast)
      continue;
    Value* source = cast->getPointerOperand();
    if (isa<ConstantPointerNull>(source))
      source = Constant::getNullValue(cast->getType());
    if (source->getType() == cast->getType()) {
      cast->replaceAllUsesWith(source);
      cast->eraseFromParent();
    }
  }
}

} // namespace weft::compiler::ptx

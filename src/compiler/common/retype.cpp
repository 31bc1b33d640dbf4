#include "compiler/common/retype.hpp"

#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::compiler {

using namespace llvm;

namespace {

class TypeMap final : public ValueMapTypeRemapper {
public:
  explicit TypeMap(function_ref<Type*(Type*)> replace) : replace_(replace) {}

  Type* remapType(Type* type) override {
    if (Type* known = known_.lookup(type))
      return known;
    Type* result = rebuild(type);
    return known_[type] = result;
  }

private:
  Type* rebuild(Type* type) {
    if (!type->isAggregateType() && !type->isFunctionTy())
      return replace_(type);
    SmallVector<Type*> parts;
    for (Type* part : type->subtypes())
      parts.push_back(remapType(part));
    if (ArrayRef(parts) == type->subtypes())
      return type;
    if (type->isArrayTy())
      return ArrayType::get(parts[0], type->getArrayNumElements());
    if (auto* structure = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, structure->isPacked());
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
  }

  function_ref<Type*(Type*)> replace_;
  DenseMap<Type*, Type*> known_;
};

void retype_function(Function& function, FunctionType* type) {
  Function* fresh = Function::Create(type, function.getLinkage(), function.getAddressSpace());
  function.getParent()->getFunctionList().insert(function.getIterator(), fresh);
  fresh->copyAttributesFrom(&function);
  fresh->copyMetadata(&function, 0);
  fresh->takeName(&function);
  fresh->splice(fresh->begin(), &function);
  for (auto [old, argument] : zip(function.args(), fresh->args())) {
    old.mutateType(argument.getType());
    old.replaceAllUsesWith(&argument);
    argument.takeName(&old);
  }
  function.replaceAllUsesWith(fresh);
  function.eraseFromParent();
}

} // namespace

void retype(Module& module, function_ref<Type*(Type*)> replace) {
  TypeMap types(replace);
  for (Function& function : make_early_inc_range(module)) {
    auto* type = cast<FunctionType>(types.remapType(function.getFunctionType()));
    if (type != function.getFunctionType())
      retype_function(function, type);
  }

  ValueToValueMapTy values;
  SmallVector<std::pair<GlobalVariable*, GlobalVariable*>> moved;
  for (GlobalVariable& variable : module.globals())
    if (types.remapType(variable.getType()) != variable.getType() ||
        types.remapType(variable.getValueType()) != variable.getValueType())
      moved.emplace_back(&variable, nullptr);
  for (auto& [old, fresh] : moved) {
    fresh = new GlobalVariable(module, types.remapType(old->getValueType()), old->isConstant(),
                               old->getLinkage(), nullptr, "", old, GlobalValue::NotThreadLocal,
                               types.remapType(old->getType())->getPointerAddressSpace());
    fresh->copyAttributesFrom(old);
    fresh->takeName(old);
    values[old] = fresh;
  }

  ValueMapper mapper(values, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs, &types);
  for (auto [old, fresh] : moved)
    if (old->hasInitializer())
      fresh->setInitializer(mapper.mapConstant(*old->getInitializer()));
  for (Function& function : module)
    mapper.remapFunction(function);
  for (auto [old, fresh] : moved) {
    old->removeDeadConstantUsers();
    if (old->use_empty())
      old->eraseFromParent();
  }
}

} // namespace weft::compiler

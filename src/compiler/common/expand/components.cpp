#include "compiler/common/expand/expand.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool has_second_result(StringRef name) {
  return is_contained({"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}, name);
}

/// These give 1 for a scalar, but all ones for a component.
bool is_relational(StringRef name) {
  return name.starts_with("is") || name == "signbit";
}

} // namespace

Value* BuiltinCall::call_builtin(const Signature& callee, Type* result,
                                 ArrayRef<Value*> arguments) const {
  SmallVector<Type*> types;
  for (const Value* value : arguments)
    types.push_back(value->getType());
  return builder.CreateCall(call.getModule()->getOrInsertFunction(
                                mangle(callee), FunctionType::get(result, types, false)),
                            arguments);
}

std::optional<Signature> component_signature(const BuiltinCall& builtin) {
  Signature component = builtin.signature;
  bool differs = builtin.call.getType()->isVectorTy();
  for (ParameterType& type : component.parameters) {
    if (type.is_pointer && !has_second_result(component.name))
      return std::nullopt;
    differs |= type.space != 0;
    type.width = 1;
    type.space = 0;
  }
  if (component.name.starts_with("convert_"))
    erase_if(component.name, isDigit);
  return differs ? std::optional(component) : std::nullopt;
}

Value* expand_components(const BuiltinCall& builtin, const Signature& component) {
  IRBuilderBase& builder = builtin.builder;
  const auto* vector = dyn_cast<FixedVectorType>(builtin.call.getType());
  Type* element = builtin.call.getType()->getScalarType();
  const bool relational = is_relational(component.name);

  AllocaInst* second = nullptr;
  if (has_second_result(component.name)) {
    BasicBlock& entry = builtin.call.getFunction()->getEntryBlock();
    Type* type = component.parameters.back().element == "i" ? builder.getInt32Ty() : element;
    second = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  }

  Value* result = PoisonValue::get(builtin.call.getType());
  for (unsigned i = 0; i < (vector ? vector->getNumElements() : 1); ++i) {
    SmallVector<Value*> arguments;
    for (Value* argument : builtin.call.args())
      arguments.push_back(
          argument->getType()->isVectorTy() ? builder.CreateExtractElement(argument, i) : argument);
    if (second)
      arguments.back() = second;
    Value* value =
        builtin.call_builtin(component, relational ? builder.getInt32Ty() : element, arguments);
    if (relational)
      value = builder.CreateSExt(builder.CreateIsNotNull(value), element);
    if (second) {
      Type* type = second->getAllocatedType();
      Value* address = builtin.argument(arguments.size() - 1);
      builder.CreateStore(builder.CreateLoad(type, second),
                          builder.CreateConstInBoundsGEP1_64(type, address, i));
    }
    result = vector ? builder.CreateInsertElement(result, value, i) : value;
  }
  return result;
}

} // namespace weft::compiler

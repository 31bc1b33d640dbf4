#include "compiler/ptx/merge/markers.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

StringRef name_of(Marker marker) {
  constexpr std::array<StringLiteral, 4> names{"weft.local", "weft.agree", "weft.common",
                                               "weft.same"};
  return names[static_cast<size_t>(marker)];
}

const Function* callee_of(const Value* value) {
  const auto* call = dyn_cast_or_null<CallInst>(value);
  return call ? call->getCalledFunction() : nullptr;
}

} // namespace

CallInst* mark(IRBuilder<>& builder, Marker marker, Value* operand) {
  Module& module = *builder.GetInsertBlock()->getModule();
  std::string name = name_of(marker).str() + ".";
  raw_string_ostream(name) << *operand->getType();
  CallInst* call = builder.CreateCall(
      module.getOrInsertFunction(name, operand->getType(), operand->getType()), operand);
  call->setDoesNotAccessMemory();
  return call;
}

bool is_marker(const Value* value, Marker marker) {
  const Function* callee = callee_of(value);
  return callee && callee->getName().starts_with(name_of(marker));
}

bool unites_groups(const Value* value) {
  return is_marker(value, Marker::agree) || is_marker(value, Marker::common) ||
         is_marker(value, Marker::same);
}

bool is_region_call(const Value* value) {
  const Function* callee = callee_of(value);
  return callee && !callee->isDeclaration();
}

} // namespace weft::compiler::ptx

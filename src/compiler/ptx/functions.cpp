#include "compiler/ptx/functions.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weft::compiler::ptx {

using namespace llvm;

Function& entry_of(Module& module) {
  return *find_if(module, is_entry);
}

void describe_helper(Function& function) {
  function.setCallingConv(CallingConv::C);
  function.setAttributes({});
  function.addFnAttr(Attribute::NoInline);
  function.setDoesNotThrow();
  function.setDoesNotRecurse();
  // It may hold inline PTX. LLVM drops this from the others.
  function.setConvergent();
}

Function* pure_placeholder(Module& module, StringRef name, Type* result,
                           ArrayRef<Type*> parameters) {
  auto* const function = cast<Function>(
      module.getOrInsertFunction(name, FunctionType::get(result, parameters, false)).getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setNoSync();
  function->setSpeculatable();
  return function;
}

std::string entry_name(StringRef kernel) {
  std::string name = kernel.str();
  for (char& letter : name)
    if (!isAlnum(letter))
      letter = '_';
  // The assembler's own routines, such as that for division, begin with two underscores.
  const bool is_reserved =
      is_contained({"", "_", "A7", "WARP_SZ", "function_name", "inlined_at"}, name) ||
      name.starts_with("__") || isDigit(name.front());
  return is_reserved ? "weft_" + name : name;
}

std::string helper_name(StringRef function, size_t number) {
  return entry_name(function) + "$" + utostr(number);
}

} // namespace weft::compiler::ptx

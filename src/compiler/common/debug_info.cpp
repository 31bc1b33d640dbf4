#include "compiler/common/debug_info.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// LLVM's extractAddressClass would spoil an expression that goes on after the address space.
DIExpression* without_address_space(const DIExpression* expression) {
  SmallVector<uint64_t> elements;
  for (const DIExpression::ExprOperand& operation : expression->expr_ops()) {
    const size_t size = elements.size();
    if (operation.getOp() == dwarf::DW_OP_xderef && size >= 3 &&
        elements[size - 3] == dwarf::DW_OP_constu && elements.back() == dwarf::DW_OP_swap)
      elements.pop_back_n(3);
    else
      operation.appendToVector(elements);
  }
  return DIExpression::get(expression->getContext(), elements);
}

/// SYCL's accessors, atomics and collectives are inline functions, as the C++ library's are.
bool is_library_header(const DILocation& location) {
  const std::string path = ("/" + location.getDirectory() + "/" + location.getFilename()).str();
  return StringRef(path).contains("/include/sycl/") || StringRef(path).contains("/include/c++/");
}

} // namespace

void drop_debug_address_spaces(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
        record.setExpression(without_address_space(record.getExpression()));
  for (GlobalVariable& variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression*> locations;
    variable.getDebugInfo(locations);
    for (DIGlobalVariableExpression* location : locations)
      location->replaceOperandWith(1, without_address_space(location->getExpression()));
  }
}

const DILocation* source_location(const DILocation* location) {
  while (location && location->getLine() == 0)
    location = location->getInlinedAt();
  for (const DILocation* caller = location; caller; caller = caller->getInlinedAt())
    if (caller->getLine() != 0 && !is_library_header(*caller))
      return caller;
  return location;
}

std::string source_name(AllocaInst& variable) {
  const auto records = findDVRDeclares(&variable);
  return records.empty() ? "a temporary" : records.front()->getVariable()->getName().str();
}

std::string source_name(const GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*> locations;
  variable.getDebugInfo(locations);
  const StringRef name = locations.empty() ? "" : locations.front()->getVariable()->getName();
  return (name.empty() ? variable.getName() : name).str();
}

SourceLine source_line(const Instruction& instruction) {
  const DILocation* const location = source_location(instruction.getDebugLoc());
  if (!location)
    return {};
  SmallString<256> path = location->getFilename();
  if (location->getDirectory() != ".")
    sys::path::make_absolute(location->getDirectory(), path);
  sys::path::remove_dots(path);
  return {path.str().str(), location->getLine()};
}

} // namespace weft::compiler

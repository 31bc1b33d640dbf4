#include "compiler/common/debug_info.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler {

using namespace llvm;

namespace {

DIExpression* without_address_space(const DIExpression* expression) {
  unsigned space = 0;
  const DIExpression* rest = DIExpression::extractAddressClass(expression, space);
  return DIExpression::get(expression->getContext(),
                           rest ? rest->getElements() : ArrayRef<uint64_t>());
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
  return location;
}

} // namespace weft::compiler

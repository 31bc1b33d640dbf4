#include "compiler/ptx/passes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace weft::compiler::ptx {

using namespace llvm;

void keep_only_lines(Module& module) {
  stripNonLineTableDebugInfo(module);
  // Any other kind of unit marks the whole PTX module as `debug`.
  NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
  if (!units)
    return;
  DebugInfoFinder finder;
  finder.processModule(module);
  const auto* first = cast<DICompileUnit>(units->getOperand(0));
  auto* unit = DICompileUnit::getDistinct(
      module.getContext(), first->getSourceLanguage(), first->getFile(), first->getProducer(), true,
      "", 0, "", DICompileUnit::DebugDirectivesOnly, nullptr, nullptr, nullptr, nullptr, nullptr, 0,
      false, false, DICompileUnit::DebugNameTableKind::None, false, "", "");
  for (DISubprogram* subprogram : finder.subprograms())
    if (subprogram->getUnit())
      subprogram->replaceUnit(unit);
  units->clearOperands();
  units->addOperand(unit);
}

} // namespace weft::compiler::ptx

#include "compiler/cpu/emit/machine.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/target/architecture.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::cpu {

using namespace llvm;

std::unique_ptr<TargetMachine> make_machine(const weft::Target& target, bool optimise) {
  cpu_architecture.initialise();
  const Triple triple(cpu_architecture.triple);
  std::string problem;
  const llvm::Target* const back_end = TargetRegistry::lookupTarget(triple, problem);
  if (!back_end)
    throw CompileError(problem);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  const std::string features = target.features + "," + cpu_architecture.feature;
  std::unique_ptr<TargetMachine> machine(back_end->createTargetMachine(
      triple, target.processor, features, options, Reloc::PIC_, std::nullopt,
      optimise ? CodeGenOptLevel::Default : CodeGenOptLevel::None));
  // Some back ends prefer it for unoptimised code, where it would be a second selector to trust.
  machine->setGlobalISel(false);
  return machine;
}

} // namespace weft::compiler::cpu

#include "compiler/cpu/emit/machine.hpp"

#include "compiler/common/compile_error.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::cpu {

using namespace llvm;

std::unique_ptr<TargetMachine> make_machine(const weft::Target& target, bool optimise) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();

  const Triple triple("x86_64-unknown-linux-gnu");
  std::string problem;
  const llvm::Target* const x86 = TargetRegistry::lookupTarget(triple, problem);
  if (!x86)
    throw CompileError(problem);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  // Otherwise LLVM replaces a masked gather by a branch for each lane.
  const std::string features =
      target.features + (target.features.empty() ? "" : ",") + "+fast-gather";
  return std::unique_ptr<TargetMachine>(x86->createTargetMachine(
      triple, target.processor, features, options, Reloc::PIC_, std::nullopt,
      optimise ? CodeGenOptLevel::Default : CodeGenOptLevel::None));
}

} // namespace weft::compiler::cpu

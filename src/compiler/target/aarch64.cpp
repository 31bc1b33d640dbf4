#include "compiler/target/architecture.hpp"

#include <llvm/Support/TargetSelect.h>

namespace weft::compiler {
namespace {

void initialise() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  LLVMInitializeAArch64AsmParser();
}

} // namespace

const Architecture cpu_architecture{.name = "AArch64",
                                    .triple = "aarch64-unknown-linux-gnu",
                                    .linker_emulation = "aarch64linux",
                                    .dynamic_linker = "ld-linux-aarch64.so.1",
                                    .feature = "+neon",
                                    .most_homogeneous_members = 4,
                                    .has_weak_updates = true,
                                    .initialise = initialise};

} // namespace weft::compiler

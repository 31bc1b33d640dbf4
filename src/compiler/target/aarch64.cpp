#include "compiler/target/architecture.hpp"

#include <llvm/Support/TargetSelect.h>

namespace weft::compiler {
namespace {

/// tkill(gettid(), SIGTRAP). At a `brk`, gdb would stop again each time that it is told to go on.
constexpr InlineAssembly raise_trap{"mov x8, 178; svc 0; mov x1, 5; mov x8, 130; svc 0",
                                    "~{x0},~{x1},~{x8}"};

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
                                    .debugger_stop = raise_trap,
                                    .initialise = initialise};

} // namespace weft::compiler

#include "compiler/target/architecture.hpp"

#include <llvm/Support/TargetSelect.h>

namespace weft::compiler {
namespace {

void initialise() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
}

} // namespace

const Architecture cpu_architecture{
    .name = "x86-64",
    .triple = "x86_64-unknown-linux-gnu",
    .linker_emulation = "elf_x86_64",
    .dynamic_linker = "ld-linux-x86-64.so.2",
    // Otherwise LLVM replaces a masked gather by a branch for each lane.
    .feature = "+fast-gather",
    .most_homogeneous_members = 0,
    .has_weak_updates = false,
    .debugger_stop = {"int3", ""},
    .initialise = initialise};

} // namespace weft::compiler

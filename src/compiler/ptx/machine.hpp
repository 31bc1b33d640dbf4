#pragma once

#include "artifact/target.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::ptx {

std::unique_ptr<llvm::TargetMachine> make_machine(const Target& target, bool optimise);

/// The module's PTX. The module is of no use afterwards.
std::string emit(llvm::Module& module, llvm::TargetMachine& machine);

} // namespace weft::compiler::ptx

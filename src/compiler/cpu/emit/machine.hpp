#pragma once

#include "artifact/target.hpp"

#include <memory>

namespace llvm {
class TargetMachine;
}

namespace weft::compiler::cpu {

/// Throws CompileError.
std::unique_ptr<llvm::TargetMachine> make_machine(const Target& target, bool optimise);

} // namespace weft::compiler::cpu

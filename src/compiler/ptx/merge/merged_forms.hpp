#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <array>

namespace weft::compiler::ptx {

struct MergedForm {
  std::unique_ptr<llvm::Module> module;
  std::array<uint32_t, 3> groups;
};

/// Copies of an optimised kernel with its groups merged in the ways that promise a gain, best
/// first.
std::vector<MergedForm> merged_forms(const llvm::Function& entry, llvm::TargetMachine& machine);

} // namespace weft::compiler::ptx

// Executables that stay in the compiler, so that making a kernel's code costs what that kernel
// needs, however large the rest of its program is.
#pragma once

#include "support/bytes.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <list>

namespace weft::compiler {

/// Its tables are read once, and each function when a kernel first needs it. Throws CompileError.
class KeptProgram {
public:
  KeptProgram(std::string digest, Bytes bitcode);

  const std::string& digest() const { return digest_; }
  size_t size() const { return bitcode_.size(); }

  /// An executable with the kernel and all that it refers to, which depends on no earlier call.
  /// Variables keep their places in the program's block. Of named metadata, it has only the flags.
  Bytes extract(const std::string& kernel);

private:
  void detach_debug_variables();

  std::string digest_;
  Bytes bitcode_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  llvm::DenseMap<const llvm::GlobalVariable*, unsigned> variable_order_;
  /// The compile units that listed the variables' descriptions
  llvm::DenseMap<const llvm::Metadata*, llvm::DICompileUnit*> units_;
};

/// The programs that were used last.
class KeptPrograms {
public:
  /// Null if it is not among them. Both results last until the next add().
  KeptProgram* find(const std::string& digest);
  KeptProgram& add(const Bytes& bitcode);

private:
  std::list<KeptProgram> programs_; ///< The latest first
};

} // namespace weft::compiler

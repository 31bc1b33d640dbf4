#pragma once

#include "artifact/target.hpp"
#include "compiler/common/library_archive.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include <vector>

namespace weft::compiler {

using Calls = std::vector<llvm::CallInst*>;

/// Finds the code of built-in functions: in the target's own library, among those in expand/, in
/// the common library, or else as the scalar overload applied to each component.
class Builtins {
public:
  /// If `reproducible`, the target's library serves only functions with integer results.
  Builtins(llvm::Module& module, const Target& target, bool reproducible);

  /// Replaces a call that no library serves by instructions, and appends the calls among them.
  /// False if the call stays.
  bool expand(llvm::CallInst& call, Calls& new_calls);

  /// Whether a library has the function.
  bool defines(const llvm::Function& declaration) const;

  /// Replaces a declaration by the definition from a library.
  void link(llvm::Function& declaration);

  const Target& target() const { return target_; }

private:
  std::optional<llvm::StringRef> find_for_target(llvm::StringRef symbol, llvm::Type* result) const;

  llvm::Module& module_;
  const Target& target_;
  bool reproducible_;
  LibraryArchive common_library_;
  LibraryArchive ptx_library_;
  std::optional<llvm::Linker> linker_;
};

/// The GroupUse of a function that a program declares: a built-in, in any overload, or a primitive.
unsigned group_use_of_builtin(llvm::StringRef symbol);

} // namespace weft::compiler

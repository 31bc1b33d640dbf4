// The functions of a kernel's module: its entry, and the helpers that stay out of line.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler::ptx {

inline bool is_entry(const llvm::Function& function) {
  return !function.isDeclaration() && !function.hasLocalLinkage();
}

llvm::Function& entry_of(llvm::Module& module);

/// Replaces a function's attributes by those of a helper.
void describe_helper(llvm::Function& function);

/// Declares a function that stands for a value until a later pass, and that LLVM may move, merge
/// and drop at will.
llvm::Function* pure_placeholder(llvm::Module& module, llvm::StringRef name, llvm::Type* result,
                                 llvm::ArrayRef<llvm::Type*> parameters = {});

/// A name that PTX and NVIDIA's assembler accept. Tools show it, so it is the kernel's own wherever
/// that is allowed.
std::string entry_name(llvm::StringRef kernel);

/// The same for a helper. It differs from that of any entry, and of helpers with other numbers.
std::string helper_name(llvm::StringRef function, size_t number);

} // namespace weft::compiler::ptx

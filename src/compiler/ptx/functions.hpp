// The functions of a kernel's module: its entry, and the callees that stay out of line.
#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler::ptx {

inline bool is_entry(const llvm::Function& function) {
  return !function.isDeclaration() && !function.hasLocalLinkage();
}

llvm::Function& entry_of(llvm::Module& module);

/// The function that an instruction calls, if that has a body.
llvm::Function* callee_of(const llvm::Instruction& instruction);

/// All that the entry calls, each before its callers, and last the entry.
llvm::SmallVector<llvm::Function*> callees_first(llvm::Function& entry);

/// A name that PTX and NVIDIA's assembler accept. Tools show it, so it is the kernel's own wherever
/// that is allowed.
std::string entry_name(llvm::StringRef kernel);

/// The same for a callee. It differs from that of any entry, and of callees with other numbers.
std::string callee_name(llvm::StringRef function, size_t number);

} // namespace weft::compiler::ptx

#pragma once

#include "artifact/check_launch.hpp"

#include <llvm/IR/Instructions.h>

namespace weft::compiler {

/// One use of memory by an instruction.
struct Access {
  llvm::Use* pointer = nullptr;
  CheckSite::Kind kind = CheckSite::Kind::read;
  llvm::Value* length = nullptr; ///< In bytes
  llvm::Align alignment;
  bool is_block = false; ///< Of a copy or a fill
  /// An atomic that orders what follows, or that a lock might rest on.
  bool acquires = false;

  llvm::Instruction& instruction() const {
    return *llvm::cast<llvm::Instruction>(pointer->getUser());
  }
  /// Zero if it is not constant.
  uint64_t size() const;
};

/// A copy's write comes before its read. The checker's own instructions have none.
llvm::SmallVector<Access, 2> accesses_of(llvm::Instruction& instruction);

/// Marks a variable or an access as the checker's own, which is not checked.
void mark_as_own(llvm::Instruction* instruction);
bool is_own(const llvm::Instruction& instruction);

} // namespace weft::compiler

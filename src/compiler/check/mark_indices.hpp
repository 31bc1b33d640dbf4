#pragma once

#include "artifact/check_launch.hpp"

#include <llvm/IR/Instructions.h>

namespace weft::compiler::check {

/// Notes, before each access that names an element of a row or of a struct's array, the index and
/// that array's length. The function must be as the front end wrote it, since only then does the
/// indexing say what the source did. A pointer that is kept, moved or cast is flat, and gets no
/// mark.
///
///     m[i][j] = 0;             j must be less than a row's length
///     ((float*)m)[k] = 0;      no mark
///     (&s->a[0])[k] = 0;       no mark
///
/// An array of one element or none stands for any number, as at the end of a struct.
void mark_indices(llvm::Function& function);

/// Such a note, in a function that has been lowered since.
struct IndexMark {
  llvm::CallInst* call = nullptr;
  llvm::Value* pointer = nullptr; ///< Of the access
  llvm::Value* index = nullptr;   ///< An i64
  uint64_t length = 0;
  uint32_t size = 0; ///< Of the access
  CheckSite::Kind kind = CheckSite::Kind::read;
};

std::optional<IndexMark> as_index_mark(llvm::Instruction& instruction);

} // namespace weft::compiler::check

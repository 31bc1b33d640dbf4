#pragma once

#include "artifact/check_launch.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>

#include <functional>

namespace weft::compiler::check {

/// The bytes from an object's start to a pointer, as `index * unit + rest`, wrapping at 64 bits.
struct Position {
  llvm::Value* index = nullptr; ///< An i64
  uint64_t unit = 1;
  uint64_t rest = 0; ///< Less than the unit

  llvm::Value* bytes(llvm::IRBuilder<>& builder) const;
  /// Whether `length` bytes from here lie within `size`, which is an i64, or an i32 below 2^31.
  llvm::Value* fits(llvm::IRBuilder<>& builder, llvm::Value* length, llvm::Value* size) const;
};

/// Which object each pointer was derived from, so that an access that strays into another object is
/// still out of bounds. It is lost in integers and in memory, except in plain pointer variables.
class Provenance {
public:
  /// The CheckObject that a pointer is the start of, or unknown_object.
  using Objects = std::function<uint32_t(llvm::Value*)>;

  /// Must see the function before anything else passes its variables to a call.
  Provenance(llvm::Function& function, Objects object_at);

  /// The object, as an i32 that is available wherever the pointer is.
  llvm::Value* of(llvm::Value* pointer) { return trace(pointer, Trait::object); }
  /// All that `of` can be, in ascending order.
  llvm::SmallVector<uint32_t, 2> candidates(llvm::Value* pointer);
  /// Computed at the builder's place. It means nothing if the object is unknown.
  Position position_of(llvm::IRBuilder<>& builder, llvm::Value* pointer);

  bool is_pointer_variable(const llvm::Value* value) const { return variables_.contains(value); }

private:
  enum class Trait : uint8_t { object, offset };
  using Known = llvm::DenseMap<llvm::Value*, llvm::Value*>;

  /// The pointer that this one is an indexing or a cast of; null if it is none, or starts an
  /// object.
  llvm::Value* base_of(llvm::Value* pointer) const;
  llvm::Value* trace(llvm::Value* pointer, Trait trait);
  llvm::Value* derive(llvm::Value* pointer, Trait trait);
  llvm::Value* companion_of(llvm::Value* variable, Trait trait, llvm::Type* type);

  llvm::Function& function_;
  Objects object_at_;
  llvm::SmallPtrSet<const llvm::Value*, 8> variables_;
  /// By trait: that of each pointer, and for each pointer variable, one that holds it.
  std::array<Known, 2> known_;
  std::array<Known, 2> companions_;
  llvm::DenseMap<llvm::Value*, llvm::SmallVector<uint32_t, 2>> candidates_;
};

} // namespace weft::compiler::check

#pragma once

#include "compiler/check/item_function.hpp"

namespace weft::compiler::check {

/// Which object each pointer was derived from, so that an access that strays into another object is
/// still out of bounds. It is lost in integers and in memory, except in plain pointer variables.
class Provenance {
public:
  /// Must see the function before anything else passes its variables to the device.
  explicit Provenance(ItemFunction& item);

  /// A CheckObject, as an i32 that is available wherever the pointer is.
  llvm::Value* of(llvm::Value* pointer);

private:
  llvm::Value* derive(llvm::Value* pointer);

  ItemFunction& item_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> known_;
  /// For each pointer variable, one that holds its provenance.
  llvm::DenseMap<llvm::Value*, llvm::AllocaInst*> companions_;
};

} // namespace weft::compiler::check

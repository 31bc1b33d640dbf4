#pragma once

#include "compiler/cpu/widen/lanes.hpp"

namespace weft::compiler::cpu {

/// The lanes' addresses as a scalar base plus a vector of indices.
///
/// The terms with exact shapes go into the base, and the others into the indices. These have 32
/// bits only if the terms' ranges show that their sum fits, in any lane that accesses its address:
/// so for `table[byte]` and for a bounded index, but not for `tile[(long)row * 1024]`.
class Addresses {
public:
  Addresses(Lanes& lanes, llvm::Value* pointer);

  llvm::Value* all() const;
  llvm::Value* in_lane(llvm::Value* lane) const;
  /// The same, for a location that is read and then written, lane after lane.
  llvm::Value* for_update(llvm::Value* lane) const;
  /// Whether the running lanes lie at these distances from the first lane.
  llvm::Value* follow(const Offsets& offsets);

private:
  struct Term {
    llvm::Value* index;
    int64_t scale;
  };

  /// Sets the base, and returns the terms that are left, with what the others add to each lane.
  llvm::SmallVector<Term> split(llvm::Value* pointer, Offsets& regular);
  void choose_unit(llvm::ArrayRef<Term> terms, const Offsets& regular);
  llvm::Value* at(llvm::Value* index) const;

  Lanes& lanes_;
  llvm::Value* base_ = nullptr;
  llvm::Value* indices_ = nullptr;
  int64_t unit_ = 8;   ///< Bytes for each step of an index
  __int128 least_ = 0; ///< Of the indices
  __int128 most_ = 0;
};

} // namespace weft::compiler::cpu

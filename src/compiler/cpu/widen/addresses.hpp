#pragma once

#include "compiler/cpu/widen/lanes.hpp"

namespace weft::compiler::cpu {

/// The lanes' addresses as a scalar base plus a vector of indices, which is as narrow as it can be.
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
  llvm::Value* at(llvm::Value* index) const;

  Lanes& lanes_;
  llvm::Value* base_ = nullptr;
  llvm::Value* indices_ = nullptr;
  int64_t unit_ = 8; ///< Bytes for each step of an index
};

/// The offset in the argument block of the buffer that `pointer` points into, if that is plain.
std::optional<uint64_t> buffer_of(llvm::Value* pointer);

} // namespace weft::compiler::cpu

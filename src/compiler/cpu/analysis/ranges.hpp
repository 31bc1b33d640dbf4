#pragma once

#include "compiler/cpu/analysis/shape.hpp"

#include <llvm/IR/Value.h>

namespace weft::compiler::cpu {

/// Operations further back than this add nothing to a range.
constexpr unsigned range_depth = 6;

/// The range of an integer of up to 64 bits, in any work-item that is part of the launch and for
/// which it is not poison. It starts from the limits on parameters and on Special::bounded, and
/// follows wrapping arithmetic; no `nsw` or `nuw` is believed. `(x & 255) - 1` lies in [-1, 254].
ValueRange range_of(const llvm::Value* value);

/// The same for the operand of an extension, which `nneg` limits further.
ValueRange range_of_extended(const llvm::Value& extension);

/// The greatest distance from zero.
inline uint64_t magnitude(ValueRange range) {
  return std::max(range.low < 0 ? -static_cast<uint64_t>(range.low) : 0,
                  static_cast<uint64_t>(std::max<int64_t>(range.high, 0)));
}

} // namespace weft::compiler::cpu

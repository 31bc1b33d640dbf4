#pragma once

#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <vector>

namespace weft::compiler::cpu {

/// For each lane, its value minus the first lane's: in bytes for a pointer, wrapping for an
/// integer.
using Offsets = std::vector<int64_t>;

/// How a value differs between the lanes of one vector. Lanes that are not running do not count.
struct Shape {
  enum Kind : uint8_t {
    unknown, ///< Not yet seen, or poison
    exact,   ///< One scalar and constant offsets describe all lanes
    guessed, ///< They usually do, which code must test
    varying,
  };

  Kind kind = unknown;
  /// The first lane's value is known modulo 2^known_bits.
  uint8_t known_bits = 0;
  uint64_t residue = 0;
  Offsets offsets; ///< Empty if they are all zero

  bool is_uniform() const { return is_exact() && offsets.empty(); }
  bool is_exact() const { return kind <= exact; }
  int64_t offset(unsigned lane) const { return offsets.empty() ? 0 : offsets[lane]; }
  bool operator==(const Shape&) const = default;
};

/// The shape of every value in a region. It follows data alone, so it holds only once the region is
/// linearised; before that it is a good estimate.
class Shapes {
public:
  Shapes(llvm::Function& region, unsigned width);

  const Shape& operator[](const llvm::Value* value) const;

private:
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  Shape uniform_{.kind = Shape::exact};
};

/// The rule for one instruction, given the shapes of its operands.
Shape derive_shape(const llvm::Instruction& instruction, const Shapes& shapes, unsigned width);

/// The most that can be said of a value that has either shape.
Shape join(const Shape& first, const Shape& second);

/// The values of a linearised region that differ between the parts of a layout, and the stores that
/// each part must make.
llvm::DenseSet<const llvm::Value*>
find_per_part_values(llvm::Function& region, const Shapes& shapes, unsigned part_dimension);

/// The mask of a linearised block, or null if all lanes run it.
llvm::Value* mask_of(const llvm::BasicBlock& block);

} // namespace weft::compiler::cpu

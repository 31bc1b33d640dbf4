#pragma once

#include "compiler/cpu/analysis/shape.hpp"
#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace weft::compiler::cpu {

/// The shape of every value in a region. It follows data alone, so it holds only once the region is
/// linearised; before that it is a good estimate.
class Shapes {
public:
  Shapes(llvm::Function& region, unsigned width);

  const Shape& operator[](const llvm::Value* value) const;
  /// That of the 64-bit number which an address makes of an index.
  Shape as_index(const llvm::Value* index) const;

private:
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  Shape uniform_{.kind = Shape::exact};
};

/// The rule for one instruction, given the shapes of its operands.
Shape derive_shape(const llvm::Instruction& instruction, const Shapes& shapes, unsigned width);

/// The values of a linearised region that differ between the parts of a layout, and the stores that
/// each part must make.
llvm::DenseSet<const llvm::Value*>
find_per_part_values(llvm::Function& region, const Shapes& shapes, unsigned part_dimension);

/// The exact values of a linearised region whose base must be computed without flags such as `nsw`.
/// A flag speaks of work-items that use the value, and a base may belong to none. That is ruled out
/// only if it leads to nothing but the addresses of accesses that every lane makes.
llvm::DenseSet<const llvm::Value*> find_bases_in_doubt(llvm::Function& region,
                                                       const Shapes& shapes);

/// The mask of a linearised block, or null if all lanes run it.
llvm::Value* mask_of(const llvm::BasicBlock& block);

} // namespace weft::compiler::cpu

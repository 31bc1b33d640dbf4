#pragma once

#include "artifact/variant.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::cpu {

/// How the ids of an item function's parameters cover a launch.
struct Geometry {
  Variant variant;
  /// The kernel never looks at its group, or its groups are tiny and share nothing.
  bool ignores_groups = false;
  /// Parameter::x is the linear local id, because rows are too short for vectors or sub-groups.
  bool linear = false;
  /// Parameter::x is the id in dimension 1, and y that in dimension 0 (see choose_axis.hpp).
  bool swaps_axes = false;
  unsigned sub_group_size = 1;
  unsigned width = 1; ///< Of a vector register, in 32-bit lanes

  bool knows_group_size() const { return !ignores_groups && variant.local_size[0] != 0; }
  /// The number of values that Parameter::x, y or z takes, if the group size is known.
  uint32_t extent(unsigned dimension) const;
};

Geometry choose_geometry(const LoweredKernel& lowered, const Variant& variant, unsigned width);

/// The size of a work-group in one dimension, as an i32; the last group may be smaller.
llvm::Value* emit_local_size(llvm::IRBuilderBase& builder, const Geometry& geometry,
                             llvm::Value* launch, llvm::Value* group, unsigned dimension);

struct BoundKernel {
  llvm::Function* item = nullptr;
  std::vector<llvm::Function*> helpers; ///< Callees first
  uint64_t local_bytes = 0; ///< Of the local variables, after which the local arguments lie
};

/// Replaces the kernel by an item function (see item.hpp), which reads its arguments, ids and local
/// variables through its parameters. Of the primitives, only barriers and sub-group calls remain.
/// Each helper is given the same parameters.
BoundKernel bind_launch(llvm::Function& kernel, const KernelInfo& info, const Geometry& geometry);

} // namespace weft::compiler::cpu

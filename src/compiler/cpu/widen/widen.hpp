#pragma once

#include "artifact/code.hpp"
#include "artifact/cpu_profile.hpp"
#include "compiler/cpu/ir/item.hpp"

#include "compiler/cpu/analysis/shapes.hpp"
#include <llvm/ADT/DenseSet.h>

namespace weft::compiler::cpu {

struct WidenOptions {
  Layout layout;
  CpuProfile profile;
  /// The offsets in the argument block of the buffers that are only written.
  llvm::DenseSet<uint64_t> outputs;
  /// Told of each access that needs a gather or a scatter.
  std::function<void(const llvm::Instruction&, Remark::Kind)> remark;
  /// The widened function that serves a call of a helper in a linearised region. If it is null, the
  /// lanes call the helper one after the other.
  std::function<llvm::Function*(const llvm::CallInst&, const Shapes&, unsigned width)> widen_helper;
};

/// Makes a function that runs a linearised region for all of the layout's work-items, given the
/// parameters of the first.
///
/// Each instruction runs for all lanes before the next does, which is one of the orders in which
/// work-items may run. Idle lanes compute, but never load, store or divide.
///
/// A helper's own parameter stays a scalar, the base, if it has a lane stride. Any other becomes a
/// struct with a vector for each of its leaves, and so does the result.
llvm::Function* widen(llvm::Function& region, const WidenOptions& options);

/// Where masks have no registers of their own, makes them as wide as the data that they select;
/// LLVM would pack and unpack them at every turn.
void widen_masks(llvm::Function& function, const CpuProfile& profile);

/// The converse, for narrow integers that a loop only blends and adds, such as the count of trips
/// beside doubles: makes them as wide as their masks. Their low bits are as they were.
void widen_blends(llvm::Function& function, const CpuProfile& profile);

} // namespace weft::compiler::cpu

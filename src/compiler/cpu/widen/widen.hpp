#pragma once

#include "artifact/code.hpp"
#include "compiler/cpu/ir/item.hpp"
#include "compiler/cpu/ir/vector_unit.hpp"

#include <llvm/ADT/DenseSet.h>

namespace weft::compiler::cpu {

struct WidenOptions {
  Layout layout;
  VectorUnit unit;
  /// The offsets in the argument block of the buffers that are only written.
  llvm::DenseSet<uint64_t> outputs;
  /// Told of each access that needs a gather or a scatter.
  std::function<void(const llvm::Instruction&, Remark::Kind)> remark;
};

/// Makes a function that runs a linearised region for all of the layout's work-items, given the
/// parameters of the first.
///
/// Each instruction runs for all lanes before the next does, which is one of the orders in which
/// work-items may run. Idle lanes compute, but never load, store or divide.
llvm::Function* widen(llvm::Function& region, const WidenOptions& options);

/// Where masks have no registers of their own, makes them as wide as the data that they select;
/// LLVM would pack and unpack them at every turn.
void widen_masks(llvm::Function& function, const VectorUnit& unit);

} // namespace weft::compiler::cpu

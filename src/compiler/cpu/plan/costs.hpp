#pragma once

#include "compiler/cpu/ir/vector_unit.hpp"

#include <llvm/IR/Function.h>

#include "compiler/cpu/analysis/shapes.hpp"
#include <array>

namespace weft::compiler::cpu {

/// Estimates, in rough instructions, from which a region's layout is chosen.
struct Costs {
  double scalar = 0;              ///< For one work-item
  double vector = 0;              ///< For one vector of them
  double memory = 0;              ///< The share of `vector` in loads and stores
  double irregular = 0;           ///< The share in what is done lane by lane
  double wide = 0;                ///< The share in 64-bit values
  std::array<double, 2> shared{}; ///< The share that parts along x, or y, would do once for all
  unsigned registers = 0;         ///< Vectors that are live at once where most time is spent
  double parallelism = 0; ///< There: the work for each cycle of the longest chain of dependences
  bool has_serial_atomics = false;
  unsigned size = 0; ///< Of the vector code
  bool has_loop = false;
  bool has_divergent_loop = false;
  bool has_calls = false;
};

/// What a call of a helper costs, given the shapes of the linearised region that it is in.
using CallCosts = llvm::function_ref<Costs(const llvm::CallInst&, const Shapes&)>;

/// Takes a structured region, and linearises it for one part.
Costs linearise_and_estimate(llvm::Function& region, unsigned width, const VectorUnit& unit,
                             CallCosts call_costs);

} // namespace weft::compiler::cpu

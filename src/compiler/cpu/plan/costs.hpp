#pragma once

#include "artifact/cpu_profile.hpp"

#include <llvm/IR/Function.h>

#include "compiler/cpu/analysis/shapes.hpp"
#include <array>

namespace weft::compiler::cpu {

/// For what all parts of a layout share, what differs along x only, along y only, and along both.
template <class T>
using ByAxes = std::array<T, 4>;

/// The amount for all the parts together.
template <class T>
T total_for(const ByAxes<T>& amounts, const Layout& layout) {
  return amounts[0] + amounts[1] * layout.parts[0] + amounts[2] * layout.parts[1] +
         amounts[3] * layout.part_count();
}

/// Estimates, in rough instructions, from which a region's layout is chosen.
struct Costs {
  double scalar = 0;            ///< For one work-item
  double vector = 0;            ///< For one vector of them
  double memory = 0;            ///< The share of `vector` in loads and stores
  double irregular = 0;         ///< The share in what is done lane by lane
  double wide = 0;              ///< The share in 64-bit values
  ByAxes<double> work{};        ///< `vector` again, by the axes along which parts repeat it
  ByAxes<double> code{};        ///< The same, if each instruction ran once
  ByAxes<unsigned> registers{}; ///< Vectors that are live at once where most time is spent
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
Costs linearise_and_estimate(llvm::Function& region, unsigned width, const CpuProfile& profile,
                             CallCosts call_costs);

} // namespace weft::compiler::cpu

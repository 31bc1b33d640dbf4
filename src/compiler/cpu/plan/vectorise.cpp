#include "compiler/cpu/plan/vectorise.hpp"

#include "compiler/common/claims.hpp"
#include "compiler/common/structure.hpp"
#include "compiler/cpu/analysis/may_wait.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/plan/costs.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/cpu/plan/own_loops.hpp"
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Above this many instructions a second copy of a region costs more to compile than it gains.
constexpr unsigned largest_copied_region = 1500;

/// Longer vector code is slow to compile and to fetch, so it must promise more.
constexpr unsigned largest_cached_region = 8000;

/// With this share of the time in gathers and scatters, a work-item's own loops make better lanes.
constexpr double least_irregular_share = 0.25;

/// Whether most of the arithmetic is on vectors of a register's size or more.
bool fills_registers(Function& region, const VectorUnit& unit) {
  unsigned full = 0, total = 0;
  for (const Instruction& instruction : instructions(region))
    if (isa<BinaryOperator, CallInst>(instruction)) {
      full += instruction.getType()->getPrimitiveSizeInBits() >= unit.register_bytes * 8;
      ++total;
    }
  return 2 * full > total;
}

bool prints(Function& region) {
  return any_of(reachable_definitions(region), [](const Function* function) {
    return any_of(instructions(function), reserves_printf_record);
  });
}

void skip_lanes_past_end(Function& region) {
  run_only_if(region, [&](IRBuilder<>& builder) {
    return builder.CreateICmpSLT(parameter(region, Parameter::x),
                                 parameter(region, Parameter::x_end));
  });
}

class Vectoriser {
public:
  Vectoriser(Function& region, const VectoriseOptions& options, WideHelpers& helpers)
      : region_(region), options_(options), helpers_(helpers), geometry_(options.geometry),
        unit_(options.widening.unit), lockstep_(any_of(instructions(region), meets_others)) {}

  RegionCode run() {
    if (!lockstep_ && options_.forbidden)
      return {.general = &region_};
    if (!lockstep_ && prints(region_))
      return {.general = &region_,
              .obstacle = "it calls printf, and lanes in lockstep would mix their output"};
    if (!lockstep_ && may_wait(region_))
      return {.general = &region_,
              .obstacle = "a loop waits on an atomic or volatile value, which lanes in lockstep "
                          "could never change"};
    if (!lockstep_ && geometry_.knows_group_size() && geometry_.extent(0) < 3)
      return {.general = &region_};

    split_ = copy_function(region_);
    keeps_vectors_ = !lockstep_ && !options_.forced && fills_registers(region_, unit_);
    if (!keeps_vectors_)
      split_vectors(*split_);
    shrinkage_ = std::min(1.0, static_cast<double>(region_.getInstructionCount()) /
                                   split_->getInstructionCount());
    if (!lockstep_ && !keeps_vectors_)
      unroll_row_walks(*split_);
    interior_ = copy_function(*split_);
    const Layout widest{.parts = may_stack_rows() ? 2U : 1U, .part_dimension = 1};
    assumes_interior_ = assume_interior(*interior_, widest, geometry_.ignores_groups);

    RegionCode code = keeps_vectors_ ? interleave() : choose_and_widen();
    split_->eraseFromParent();
    interior_->eraseFromParent();
    if (code.general != &region_)
      region_.eraseFromParent();
    return code;
  }

private:
  /// Code whose own vectors fill the registers needs no lanes, but its chains are as long as any.
  RegionCode interleave() {
    const Costs costs = estimate(1);
    const Layout layout = choose_parts(1, costs);
    if (layout.parts == 1 || costs.has_divergent_loop || layout.part_dimension != 0)
      return {.general = &region_};
    Function* const only = prepare_general(1, !geometry_.knows_group_size());
    linearise(*only, layout);
    return {.layout = layout, .fast = finish(*only, layout, true)};
  }

  RegionCode choose_and_widen() {
    unsigned width = lockstep_ ? geometry_.sub_group_size : geometry_.width;
    while (!lockstep_ && geometry_.knows_group_size() && width > 4 &&
           geometry_.extent(0) <= width / 2)
      width /= 2;
    Costs costs = estimate(width);
    if (!lockstep_ && costs.wide > costs.vector / 3 &&
        width * sizeof(double) > unit_.register_bytes && width > 2)
      costs = estimate(width /= 2);
    if (!lockstep_ && costs.has_loop &&
        (options_.other_lanes || costs.irregular > costs.vector * least_irregular_share))
      if (Function* own =
              vectorise_own_loops(region_, unit_, *options_.machine, options_.other_lanes))
        return {.general = own};
    const double least_gain = costs.size > largest_cached_region ? 2 : 1 / 0.9;
    if (!lockstep_ && !options_.forced &&
        costs.vector * least_gain > width * (costs.scalar * shrinkage_ + 2))
      return {.general = &region_};

    RegionCode code{.layout = choose_parts(width, costs)};
    const bool has_tails = !geometry_.knows_group_size() || geometry_.extent(0) % width != 0;
    const bool takes_turns = lockstep_ && may_wait(region_);
    // Where masks would hardly be used, one copy with masks serves every step.
    if (!takes_turns && costs.size > 300 && costs.memory < costs.vector / 100 &&
        (code.layout.part_dimension == 0 || geometry_.knows_group_size())) {
      Function* const only = prepare_general(width, has_tails);
      linearise(*only, code.layout);
      code.fast = finish(*only, code.layout, true);
      return code;
    }
    if (!takes_turns && (code.layout.parts > 1 || costs.size < largest_copied_region)) {
      Function* const fast = prepare_fast(width, code.may_decline);
      linearise(*fast, code.layout);
      code.fast = finish(*fast, code.layout, true);
    }
    if (!code.fast || code.may_decline || has_tails) {
      Function* const general = prepare_general(width, has_tails);
      linearise(*general, {.width = width});
      code.general = finish(*general, {.width = width}, !code.fast);
    }
    return code;
  }

  bool may_stack_rows() const {
    return !lockstep_ &&
           (geometry_.knows_group_size()
                ? geometry_.extent(1) % 2 == 0
                : geometry_.ignores_groups && !parameter(*split_, Parameter::y)->use_empty());
  }

  Function* prepare_fast(unsigned width, bool& may_decline) const {
    Function* const copy = copy_function(*interior_);
    narrow_indices(*copy, options_.sizes);
    may_decline = assume_shapes(*copy, {.width = width}) || assumes_interior_;
    if (!lockstep_)
      split_strided_loops(*copy, {.width = width});
    group_accesses(*copy, {.width = width});
    structurise(*copy);
    return copy;
  }

  Function* prepare_general(unsigned width, bool has_tails) const {
    Function* const copy = copy_function(*split_);
    narrow_indices(*copy, options_.sizes);
    group_accesses(*copy, {.width = width});
    if (has_tails)
      skip_lanes_past_end(*copy);
    structurise(*copy);
    return copy;
  }

  Costs estimate(unsigned width) const {
    bool may_decline = false;
    Function* const trial = prepare_fast(width, may_decline);
    const Costs costs = linearise_and_estimate(*trial, width, unit_,
                                               [&](const CallInst& call, const Shapes& shapes) {
                                                 return helpers_.costs(call, shapes, width);
                                               });
    trial->eraseFromParent();
    return costs;
  }

  /// Several vectors in flight hide the latency of a long chain, and share what they have in
  /// common. A processor overlaps short, independent steps by itself, and memory streams best in
  /// order.
  unsigned wanted_parts(const Costs& costs) const {
    const double shared = std::max(costs.shared[0], may_stack_rows() ? costs.shared[1] : 0);
    const bool streams =
        !costs.has_loop && options_.regions == 1 &&
        (costs.vector < 64 || (costs.memory > costs.vector * 0.3 && shared < costs.vector * 0.2));
    const bool mostly_irregular = costs.irregular > costs.vector * 0.75;
    const bool one_of_many = !costs.has_loop && options_.regions > 32;
    if (streams || one_of_many || costs.has_calls || costs.has_serial_atomics ||
        (mostly_irregular && !costs.has_loop))
      return 1;
    unsigned parts = mostly_irregular                                                  ? 2
                     : (costs.has_loop || keeps_vectors_) && !costs.has_divergent_loop ? 8
                                                                                       : 4;
    // While the units would idle anyway, spilling some registers costs nothing.
    const auto fits = [&] {
      const bool would_idle = costs.parallelism * parts < 6;
      if (would_idle && parts == 2)
        return costs.size <= 3 * largest_copied_region;
      const double tolerance = !would_idle ? 1 : costs.has_loop ? 1.25 : 2;
      return parts * costs.registers <= unit_.registers * tolerance &&
             parts * costs.size <= largest_copied_region * 1.5;
    };
    while (parts > 1 && !fits())
      parts /= 2;
    return parts;
  }

  Layout choose_parts(unsigned width, const Costs& costs) const {
    Layout layout{.width = width, .items_per_part = width};
    if (lockstep_)
      return layout;
    // Claims multiply the code, and two parts show all that more would.
    const unsigned wanted = std::min(wanted_parts(costs), makes_claims(region_) ? 2 : UINT_MAX);
    const auto most_parts = [&](unsigned dimension) {
      if (!geometry_.knows_group_size())
        return dimension == 0 || may_stack_rows() ? wanted : 1;
      const unsigned vectors =
          dimension == 0 ? divideCeil(geometry_.extent(0), width) : geometry_.extent(1);
      return dimension == 0 && geometry_.extent(0) % width != 0
                 ? 1
                 : std::min(wanted, 1U << llvm::countr_zero(vectors));
    };
    const auto cost_per_part = [&](unsigned dimension) {
      const double shared = costs.shared[dimension] + 4;
      return costs.vector - shared + shared / most_parts(dimension);
    };
    // Neighbouring rows share data, take similar paths, and meet the range's edges less often.
    if (most_parts(1) > 1 && cost_per_part(1) < 1.15 * cost_per_part(0))
      layout.part_dimension = 1;
    layout.parts = most_parts(layout.part_dimension);
    if (layout.part_dimension == 1 && options_.regions > 1)
      layout.items_per_part = geometry_.extent(0);
    return layout;
  }

  Function* finish(Function& linearised, const Layout& layout, bool reports) {
    WidenOptions widening = options_.widening;
    widening.layout = layout;
    if (!reports) {
      widening.remark = nullptr;
      widening.outputs.clear();
    }
    Function* const wide = widen(linearised, widening);
    linearised.eraseFromParent();
    return wide;
  }

  Function& region_;
  const VectoriseOptions& options_;
  WideHelpers& helpers_;
  const Geometry& geometry_;
  const VectorUnit& unit_;
  bool lockstep_;
  Function* split_ = nullptr;
  Function* interior_ = nullptr;
  bool keeps_vectors_ = false;
  bool assumes_interior_ = false;
  double shrinkage_ = 1; ///< Of scalar code, which keeps its short vectors whole
};

} // namespace

RegionCode vectorise(Function& region, const VectoriseOptions& options, WideHelpers& helpers) {
  return Vectoriser(region, options, helpers).run();
}

} // namespace weft::compiler::cpu

#include "compiler/cpu/plan/vectorise.hpp"

#include "compiler/common/claims.hpp"
#include "compiler/common/structure.hpp"
#include "compiler/cpu/analysis/may_wait.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/plan/costs.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/cpu/plan/choose_parts.hpp"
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

/// With this share in 64-bit values, a vector has half as many lanes.
constexpr double least_wide_share = 1.0 / 3;

/// Vector code must be this much faster than scalar code.
constexpr double least_speed_up = 1.11;
constexpr double scalar_step_cost = 2;

/// A region this long, with less than this share in memory, gets no copy without masks.
constexpr unsigned long_region = 300;
constexpr double hardly_any_memory = 0.01;

/// A longer step would too often meet the end of a row whose length is not known.
constexpr unsigned lanes_in_one_row = 32;

/// Long code must be twice as fast, and once more for each time that it is four times as long.
double least_gain(const Costs& costs) {
  const double length = static_cast<double>(costs.size) / largest_cached_region;
  return length > 1 ? 2 + std::log2(length) / 2 : least_speed_up;
}

/// Whether most of the arithmetic is on vectors of a register's size or more.
bool fills_registers(Function& region, const CpuProfile& profile) {
  unsigned full = 0, total = 0;
  for (const Instruction& instruction : instructions(region))
    if (isa<BinaryOperator, CallInst>(instruction)) {
      full += instruction.getType()->getPrimitiveSizeInBits() >= profile.register_bytes * 8;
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
        profile_(options.widening.profile), lockstep_(any_of(instructions(region), meets_others)) {}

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
    if (!lockstep_ && options_.quick)
      return {.general = &region_};
    if (!lockstep_ && geometry_.knows_group_size() && geometry_.extent(0) < 3)
      return {.general = &region_, .preference = Remark::Kind::few_items};

    // In a vector, so few work-items would leave threads without any.
    if (!lockstep_ && !options_.forced && geometry_.ignores_groups &&
        geometry_.variant.has(Fact::few_items)) {
      Function* const own =
          vectorise_own_loops(region_, profile_, *options_.machine, options_.other_lanes);
      return {.general = own ? own : &region_};
    }

    split_ = copy_function(region_);
    keeps_vectors_ = !lockstep_ && !options_.forced && fills_registers(region_, profile_);
    if (!keeps_vectors_)
      split_vectors(*split_);
    shrinkage_ = std::min(1.0, static_cast<double>(region_.getInstructionCount()) /
                                   split_->getInstructionCount());
    if (!lockstep_ && !keeps_vectors_) {
      narrow_values(*split_);
      unroll_row_walks(*split_);
    }
    interior_ = copy_function(*split_);
    const Layout widest{.parts = {1, may_stack_rows() ? 2U : 1U}};
    assumes_one_row_ = !keeps_vectors_ && assume_one_row(*interior_, {.width = geometry_.width});
    assumes_interior_ =
        assume_interior(*interior_, widest, geometry_.ignores_groups) || assumes_one_row_;

    RegionCode code = keeps_vectors_ ? interleave() : choose_and_widen();
    if (keeps_vectors_)
      code.preference = Remark::Kind::own_vectors;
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
    const Layout layout = layout_for(1, costs);
    if (layout.parts[0] == 1 || costs.has_divergent_loop)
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
    if (!lockstep_ && costs.wide > costs.vector * least_wide_share &&
        width * sizeof(double) > profile_.register_bytes && width > 2)
      costs = estimate(width /= 2);
    if (!lockstep_ && costs.has_loop &&
        (options_.other_lanes || costs.irregular > costs.vector * least_irregular_share))
      if (Function* own =
              vectorise_own_loops(region_, profile_, *options_.machine, options_.other_lanes))
        return {.general = own, .preference = Remark::Kind::own_loop};
    if (!lockstep_ && !options_.forced &&
        costs.vector * least_gain(costs) > width * (costs.scalar * shrinkage_ + scalar_step_cost))
      return {.general = &region_, .preference = Remark::Kind::scalar_is_faster};

    RegionCode code{.layout = layout_for(width, costs)};
    const bool has_tails = !geometry_.knows_group_size() || geometry_.extent(0) % width != 0;
    const bool takes_turns = lockstep_ && may_wait(region_);
    // Where masks would hardly be used, one copy with masks serves every step.
    if (!takes_turns && costs.size > long_region &&
        costs.memory < costs.vector * hardly_any_memory &&
        (code.layout.parts[1] == 1 || geometry_.knows_group_size())) {
      Function* const only = prepare_general(width, has_tails);
      linearise(*only, code.layout);
      code.fast = finish(*only, code.layout, true);
      return code;
    }
    if (!takes_turns && (code.layout.part_count() > 1 || costs.size < largest_copied_region)) {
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
    split_reductions(*copy, {.width = width}, profile_);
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
    const Costs costs = linearise_and_estimate(*trial, width, profile_,
                                               [&](const CallInst& call, const Shapes& shapes) {
                                                 return helpers_.costs(call, shapes, width);
                                               });
    trial->eraseFromParent();
    return costs;
  }

  Layout layout_for(unsigned width, const Costs& costs) const {
    Room room{geometry_, profile_, options_.regions, width > 1 && may_stack_rows()};
    // Claims multiply the code, and a block of two by two shows all that more would.
    if (lockstep_ || makes_claims(region_))
      room.most_parts = lockstep_ ? 1 : room.may_stack_rows ? 4 : 2;
    // A wider step would leave more of each row's ends to the general code.
    room.may_stream = width > 1 && !options_.widening.outputs.empty() &&
                      !(assumes_interior_ && (room.may_stack_rows || assumes_one_row_));
    if (assumes_one_row_)
      room.most_parts = std::min(room.most_parts, std::max(lanes_in_one_row / width, 1U));
    return choose_parts(width, costs, room);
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
  const CpuProfile& profile_;
  bool lockstep_;
  Function* split_ = nullptr;
  Function* interior_ = nullptr;
  bool keeps_vectors_ = false;
  bool assumes_one_row_ = false;
  bool assumes_interior_ = false;
  double shrinkage_ = 1; ///< Of scalar code, which keeps its short vectors whole
};

} // namespace

RegionCode vectorise(Function& region, const VectoriseOptions& options, WideHelpers& helpers) {
  return Vectoriser(region, options, helpers).run();
}

} // namespace weft::compiler::cpu

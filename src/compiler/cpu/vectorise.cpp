#include "compiler/cpu/vectorise.hpp"

#include "compiler/cpu/costs.hpp"
#include "compiler/cpu/ir_tools.hpp"
#include "compiler/cpu/structure.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Above this many instructions a second copy of a region costs more to compile than it gains.
constexpr unsigned largest_copied_region = 1500;

bool needs_lockstep(Function& region) {
  return any_of(instructions(region), [](const Instruction& instruction) {
    return special_call(instruction) != Special::none;
  });
}

void skip_lanes_past_end(Function& region) {
  BasicBlock* const body = &region.front();
  BasicBlock* const outside = BasicBlock::Create(region.getContext(), "outside", &region);
  ReturnInst::Create(region.getContext(), outside);
  IRBuilder<> builder(BasicBlock::Create(region.getContext(), "tail", &region, body));
  // The limits on x do not hold for these lanes.
  parameter(region, Parameter::x)->removeAttr(Attribute::Range);
  builder.CreateCondBr(
      builder.CreateICmpSLT(parameter(region, Parameter::x), parameter(region, Parameter::x_end)),
      body, outside);
}

class Vectoriser {
public:
  Vectoriser(Function& region, const VectoriseOptions& options)
      : region_(region), options_(options), geometry_(options.geometry),
        unit_(options.widening.unit), lockstep_(needs_lockstep(region)) {}

  RegionCode run() {
    if (!lockstep_ && options_.forbidden)
      return {.general = &region_};
    if (!lockstep_ && may_wait(region_))
      return {.general = &region_,
              .obstacle = "a loop waits on an atomic or volatile value, which lanes in lockstep "
                          "could never change"};
    if (!lockstep_ && geometry_.knows_group_size() && geometry_.extent(0) < 3)
      return {.general = &region_};

    split_ = copy_function(region_);
    split_vectors(*split_);
    RegionCode code = choose_and_widen();
    split_->eraseFromParent();
    if (code.general != &region_)
      region_.eraseFromParent();
    return code;
  }

private:
  RegionCode choose_and_widen() {
    unsigned width = geometry_.sub_group_size;
    while (!lockstep_ && geometry_.knows_group_size() && width > 4 &&
           geometry_.extent(0) <= width / 2)
      width /= 2;
    Costs costs = estimate(width);
    if (!lockstep_ && costs.wide > costs.vector / 2 &&
        width * sizeof(double) > unit_.register_bytes && width > 2)
      costs = estimate(width /= 2);

    // Scalar code keeps its short vectors whole.
    const double shrinkage =
        static_cast<double>(region_.getInstructionCount()) / split_->getInstructionCount();
    if (!lockstep_ && costs.vector > 0.9 * width * (costs.scalar * std::min(shrinkage, 1.0) + 2))
      return {.general = &region_};

    RegionCode code{.layout = choose_parts(width, costs)};
    const bool has_tails = !geometry_.knows_group_size() || geometry_.extent(0) % width != 0;
    if (code.layout.parts > 1 ||
        (costs.size < largest_copied_region && costs.memory > costs.vector / 20))
      make_fast(code, has_tails);
    if (!code.fast || code.may_decline || has_tails) {
      Function* const general = prepare(width, has_tails);
      linearise(*general, {.width = width});
      code.general = finish(*general, {.width = width}, !code.fast);
    }
    return code;
  }

  Function* prepare(unsigned width, bool has_tails) {
    Function* const copy = copy_function(*split_);
    narrow_indices(*copy, geometry_.variant.small_buffers);
    group_accesses(*copy, {.width = width});
    if (has_tails)
      skip_lanes_past_end(*copy);
    structurise(*copy);
    return copy;
  }

  Costs estimate(unsigned width) {
    Function* const trial = prepare(width, false);
    const Costs costs = linearise_and_estimate(*trial, width, unit_);
    trial->eraseFromParent();
    return costs;
  }

  /// Several vectors in flight hide the latency of a long chain, and share what they have in
  /// common, as long as they all stay in registers.
  Layout choose_parts(unsigned width, const Costs& costs) const {
    Layout layout{.width = width, .items_per_part = width};
    if (lockstep_)
      return layout;
    unsigned wanted = costs.has_divergent_loop ? 4 : costs.has_loop ? 8 : costs.vector > 40 ? 4 : 2;
    while (wanted > 1 && (wanted * costs.registers > unit_.registers ||
                          wanted * costs.size > largest_copied_region))
      wanted /= 2;
    if (const char* e = getenv("WEFT_PARTS"))
      wanted = atoi(e);

    const bool reads_y = !parameter(*split_, Parameter::y)->use_empty();
    const auto most_parts = [&](unsigned dimension) {
      if (!geometry_.knows_group_size())
        return dimension == 0 || (geometry_.ignores_groups && reads_y) ? wanted : 1;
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
    // Neighbouring rows take similar paths through a loop more often than the ends of a long row.
    const double bias = costs.has_divergent_loop ? 1.2 : 0.9;
    if (most_parts(1) > most_parts(0) ||
        (most_parts(1) > 1 && cost_per_part(1) < bias * cost_per_part(0)))
      layout.part_dimension = 1;
    layout.parts = most_parts(layout.part_dimension);
    if (layout.part_dimension == 1 && options_.group_frames)
      layout.items_per_part = geometry_.extent(0);
    if (getenv("WEFT_COSTS"))
      errs() << "W " << width << " P " << layout.parts << " dim " << layout.part_dimension << " s "
             << (int)costs.scalar << " v " << (int)costs.vector << " regs " << costs.registers
             << " size " << costs.size << " shared " << (int)costs.shared[0] << ","
             << (int)costs.shared[1] << "\n";
    return layout;
  }

  void make_fast(RegionCode& code, bool has_tails) {
    Function* const fast = copy_function(*split_);
    code.may_decline = assume_interior(*fast, code.layout, geometry_.ignores_groups);
    narrow_indices(*fast, geometry_.variant.small_buffers);
    code.may_decline |= assume_shapes(*fast, code.layout);
    if (!code.may_decline && !has_tails && code.layout.parts == 1) {
      fast->eraseFromParent();
      return;
    }
    group_accesses(*fast, code.layout);
    structurise(*fast);
    linearise(*fast, code.layout);
    code.fast = finish(*fast, code.layout, true);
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
  const Geometry& geometry_;
  const VectorUnit& unit_;
  bool lockstep_;
  Function* split_ = nullptr;
};

} // namespace

RegionCode vectorise(Function& region, const VectoriseOptions& options) {
  return Vectoriser(region, options).run();
}

} // namespace weft::compiler::cpu

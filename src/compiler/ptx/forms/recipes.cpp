#include "compiler/ptx/forms/recipes.hpp"

#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/forms/steps.hpp"
#include "compiler/ptx/loop_analyses.hpp"
#include "compiler/ptx/merge/merge_groups.hpp"
#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/positions.hpp"

#include <fmt/ranges.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// In instructions. A longer kernel has enough in flight by itself, and would run out of registers.
constexpr uint64_t longest_merged_kernel = 4000;
constexpr uint64_t longest_kernel_to_merge = 1200;
/// About half of what a large card holds at once.
constexpr uint64_t few_threads = 1 << 17;
constexpr double assumed_trips = 16;
constexpr int64_t sector_bytes = 32;

bool has_arrays(Function& entry) {
  return any_of(entry.front(), IsaPred<AllocaInst>);
}

/// Those that compute until a condition holds.
bool has_open_loops(LoopAnalyses& analyses) {
  return any_of(analyses.loops.getLoopsInPreorder(), [&](const Loop* loop) {
    return loop->isInnermost() && !analyses.evolution.hasLoopInvariantBackedgeTakenCount(loop);
  });
}

class Menu {
public:
  explicit Menu(uint64_t length) : length_(std::max<uint64_t>(length, 1)) {}

  /// Halves the merge until it is short enough, and leaves out what is there already.
  void add(Recipe recipe) {
    ThreadMapping& mapping = recipe.mapping;
    const bool wants_merge = volume(mapping.merge) > 1;
    while (volume(mapping.merge) > 1 && volume(mapping.merge) * length_ > longest_merged_kernel)
      *std::ranges::max_element(mapping.merge) /= 2;
    if (wants_merge && (volume(mapping.merge) == 1 || length_ > longest_kernel_to_merge))
      return;
    mapping.name = describe(recipe);
    if (none_of(recipes_, [&](const Recipe& other) { return other.mapping.name == mapping.name; }))
      recipes_.push_back(std::move(recipe));
  }

  std::vector<Recipe> take() { return std::move(recipes_); }

private:
  static uint64_t volume(const Shape3& shape) { return uint64_t{shape[0]} * shape[1] * shape[2]; }

  uint64_t length_;
  std::vector<Recipe> recipes_;
};

/// How global memory is reached by a warp that lies along one dimension.
struct Traffic {
  bool is_used = false;
  double sectors = 0;        ///< In all, for a guess of the loops' trips
  int64_t shortest_step = 0; ///< In bytes, of those that are not zero
  bool has_far_stores = false;
};

Traffic traffic_along(Function& entry, unsigned dimension, const LoopInfo& loops) {
  Traffic traffic{.is_used = !positions_in(entry, dimension).empty(), .shortest_step = Steps::far};
  const Steps steps = Steps::along(entry, dimension);
  for (const Instruction& access : instructions(entry))
    if (const int64_t step = steps.of_access(access)) {
      traffic.sectors +=
          static_cast<double>(std::min(step, sector_bytes)) *
          std::pow(assumed_trips, std::min(loops.getLoopDepth(access.getParent()), 3U));
      traffic.shortest_step = std::min(traffic.shortest_step, step);
      traffic.has_far_stores |= step >= sector_bytes && isa<StoreInst>(access);
    }
  return traffic;
}

/// Describes mappings along the card's axes, and fits them to the range.
class Layout {
public:
  Layout(Function& entry, const LoopInfo& loops, const Size3& extents, bool other_lanes)
      : extents_(extents) {
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      traffic_[dimension] = traffic_along(entry, dimension, loops);
    // The kernel's author usually has a reason for dimension 0, which a guess must clearly
    // outweigh.
    std::ranges::sort(axes_, {}, [&](unsigned dimension) {
      const Traffic& traffic = traffic_[dimension];
      return std::tuple(!traffic.is_used, traffic.sectors / (dimension == 0 ? 2 : 1), dimension);
    });
    std::ranges::sort(axes_.begin() + 1, axes_.end(), {}, [&](unsigned dimension) {
      return std::pair(!traffic_[dimension].is_used, dimension);
    });
    if (other_lanes && !is_flat())
      std::swap(axes_[0], axes_[1]);
  }

  bool is_flat() const { return !along(1).is_used; }
  const Traffic& along(unsigned axis) const { return traffic_[axes_[axis]]; }

  /// Adjacent work-items whose accesses together are as wide as the card's.
  uint32_t filling_a_vector() const {
    const auto step = static_cast<uint64_t>(along(0).shortest_step);
    return step < vector_alignment ? std::min<uint64_t>(vector_alignment / (step & -step), 8) : 1;
  }

  ThreadMapping mapping(std::array<uint32_t, 2> merge, std::array<uint32_t, 2> block,
                        uint32_t spacing = 1) const {
    ThreadMapping mapping{.block = {block[0], block[1], 1}, .axes = axes_, .spacing = spacing};
    for (unsigned axis = 0; axis < 2; ++axis) {
      const uint64_t extent = extents_[axes_[axis]];
      while (merge[axis] > 1 && extent != 0 &&
             extent < uint64_t{merge[axis]} * (axis ? 1 : spacing))
        merge[axis] /= 2;
      mapping.merge[axes_[axis]] = merge[axis];
    }
    // A short side of the range leaves its threads to the other.
    for (unsigned axis = 0; axis < 2 && !is_flat(); ++axis) {
      const uint64_t threads = extents_[axes_[axis]] / merge[axis];
      for (; threads != 0 && mapping.block[axis] >= 2 * threads; mapping.block[axis] /= 2)
        mapping.block[1 - axis] *= 2;
    }
    return mapping;
  }

private:
  Size3 extents_;
  std::array<Traffic, 3> traffic_;
  Shape3 axes_{0, 1, 2};
};

void add_spread_loops(Menu& menu, OwnLoops loops) {
  if (loops == OwnLoops::none)
    return;
  // Each lane runs the whole chain, so fewer lanes repeat less of it.
  for (const uint32_t lanes : loops == OwnLoops::chained ? std::array{8U, 4U} : std::array{32U, 8U})
    menu.add({{.block = {128, 1, 1}, .lanes = lanes}});
}

} // namespace

std::vector<Recipe> recipes_for_groups(Function& entry) {
  Menu menu(entry.getInstructionCount());
  LoopAnalyses analyses(entry);
  menu.add({});
  if (has_arrays(entry))
    menu.add({.shares_arrays = true});
  if (!is_mergeable(entry) || positions_in(entry, 0).empty())
    return menu.take();
  // A tile shares work along both its sides, so shapes of two dimensions come first.
  for (const Shape3& merge :
       positions_in(entry, 1).empty()
           ? std::vector<Shape3>{{4, 1, 1}, {8, 1, 1}, {2, 1, 1}, {16, 1, 1}}
           : std::vector<Shape3>{{2, 2, 1}, {2, 4, 1}, {4, 4, 1}, {4, 8, 1}, {4, 1, 1}, {1, 2, 1}})
    menu.add({{.merge = merge}});
  return menu.take();
}

std::vector<Recipe> recipes_for_items(Function& entry, const Size3& extents, bool other_lanes) {
  const OwnLoops own_loops = find_own_loops(entry, other_lanes);
  Menu menu(request_unrolling(entry, Depth::whole_loops));
  LoopAnalyses analyses(entry);
  const Layout layout(entry, analyses.loops, extents, other_lanes);
  const bool has_loops = !analyses.loops.empty(), is_open = has_open_loops(analyses);
  const bool is_deep =
      has_loops && extents[0] != 0 && extents[0] * extents[1] * extents[2] <= few_threads;
  // Work-items that lie close in both dimensions tend to take the same paths.
  const ThreadMapping single = layout.is_flat()
                                   ? layout.mapping({1, 1}, {has_loops ? 128U : 256U, 1})
                               : is_open ? layout.mapping({1, 1}, {8, 16})
                                         : layout.mapping({1, 1}, {32, 8});
  // Where open loops end early, starting the blocks takes much of the time.
  menu.add({.mapping = is_open && !layout.is_flat() ? layout.mapping({1, 1}, {8, 32}) : single,
            .is_deep = is_deep});
  if (has_arrays(entry))
    menu.add({.mapping = single, .shares_arrays = true});
  if (is_open)
    menu.add({.mapping = single, .defers_exits = true});
  const uint32_t vector = layout.filling_a_vector();
  if (layout.is_flat()) {
    add_spread_loops(menu, own_loops);
    menu.add({layout.mapping({4, 1}, {128, 1}, warp_size)});
    if (vector > 1)
      menu.add({layout.mapping({vector, 1}, {128, 1})});
    menu.add({.mapping = layout.mapping({2, 1}, {has_loops ? 64U : 256U, 1}, warp_size),
              .is_deep = is_deep});
    return menu.take();
  }
  // A column of work-items shares its neighbourhoods, and a square shares rows and columns.
  const bool transposes =
      layout.along(0).has_far_stores || layout.along(0).sectors * 2 > layout.along(1).sectors;
  menu.add({layout.mapping({1, 8}, {64, 2})});
  menu.add({transposes ? layout.mapping({4, 4}, {8, 16}) : layout.mapping({4, 4}, {32, 4})});
  menu.add({layout.mapping({std::max(vector, 2U), 1}, {32, 4})});
  menu.add({layout.mapping({2, 4}, {32, 8}, warp_size)});
  menu.add({layout.mapping({1, 2}, {32, 8})});
  return menu.take();
}

std::string describe(const Recipe& recipe) {
  const ThreadMapping& mapping = recipe.mapping;
  std::string name = fmt::format("{} {}", fmt::join(mapping.merge, "x"),
                                 mapping.has_own_blocks() ? "items" : "groups");
  if (mapping.spacing > 1)
    name += fmt::format(", {} apart", mapping.spacing);
  if (mapping.axes[0] != 0)
    name += fmt::format(", along dimension {}", mapping.axes[0]);
  if (mapping.lanes > 1)
    name += fmt::format(", loops over {} lanes", mapping.lanes);
  if (recipe.shares_arrays)
    name += ", arrays in shared memory";
  if (recipe.is_deep)
    name += ", unrolled deeply";
  if (recipe.defers_exits)
    name += ", exits deferred";
  return name;
}

} // namespace weft::compiler::ptx

#include "compiler/common/structure.hpp"
#include "compiler/cpu/backend.hpp"
#include "compiler/cpu/prepare/narrow_indices.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"
#include "compiler/cpu/scalar/regions.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"
#include "compiler/cpu/widen/widen.hpp"

#include "compiler/cpu/emit/keep_selects.hpp"
#include "compiler/cpu/emit/take_turns.hpp"
#include <llvm/ADT/SmallVectorExtras.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr Layout one_vector{.width = 4};
constexpr Layout two_rows{.width = 4, .parts = {1, 2}, .items_per_row = 4};
constexpr CpuProfile small_profile{.native_masks = true};

template <auto Pass>
void on_each_function(Module& module) {
  for (Function* function : map_to_vector(module, [](Function& each) { return &each; }))
    if (!function->isDeclaration())
      Pass(*function);
}

template <const Layout& Chosen>
void linearise_and_widen(Function& region) {
  structurise(region);
  linearise(region, Chosen);
  widen(region, {.layout = Chosen, .profile = small_profile})->takeName(&region);
  region.eraseFromParent();
}

} // namespace

std::vector<NamedPass> named_passes() {
  return {
      {"cpu-relax-memory-order", on_each_function<relax_memory_order>},
      {"cpu-relax-local-loads", on_each_function<relax_local_loads>},
      {"cpu-expand-block-moves", on_each_function<expand_block_moves>},
      {"cpu-unroll-loops", on_each_function<unroll_loops>},
      {"cpu-sink-repeated-stores", on_each_function<sink_repeated_stores>},
      {"cpu-keep-selects", on_each_function<keep_selects>},
      {"cpu-frames",
       [](Module& module) {
         Frames frames;
         move_privates_to_frames(to_vector(make_pointer_range(module)), frames);
       }},
      {"cpu-regions", on_each_function<[](Function& item) {
         Frames frames;
         cut_at_barriers(item, frames);
       }>},
      {"cpu-split-vectors", on_each_function<split_vectors>},
      {"cpu-narrow-values", on_each_function<narrow_values>},
      {"cpu-assume-one-row",
       on_each_function<[](Function& region) { assume_one_row(region, one_vector); }>},
      {"cpu-unroll-row-walks", on_each_function<unroll_row_walks>},
      {"cpu-narrow-indices",
       on_each_function<[](Function& region) { narrow_indices(region, {}); }>},
      {"cpu-assume-interior",
       on_each_function<[](Function& region) { assume_interior(region, one_vector, true); }>},
      {"cpu-assume-shapes",
       on_each_function<[](Function& region) { assume_shapes(region, one_vector); }>},
      {"cpu-split-strided-loops",
       on_each_function<[](Function& region) { split_strided_loops(region, one_vector); }>},
      {"cpu-split-reductions", on_each_function<[](Function& region) {
         split_reductions(region, one_vector, {.registers = 6});
       }>},
      {"cpu-group-accesses",
       on_each_function<[](Function& region) { group_accesses(region, one_vector); }>},
      {"cpu-structurise", on_each_function<structurise>},
      {"cpu-linearise", on_each_function<[](Function& region) {
         structurise(region);
         linearise(region, one_vector);
       }>},
      {"cpu-widen", on_each_function<linearise_and_widen<one_vector>>},
      {"cpu-widen-two-rows", on_each_function<linearise_and_widen<two_rows>>},
      {"cpu-take-turns", on_each_function<[](Function& step) {
         Frames frames;
         take_turns(step, 1, frames);
       }>},
      {"cpu-widen-masks", on_each_function<[](Function& function) { widen_masks(function, {}); }>},
  };
}

} // namespace weft::compiler::cpu

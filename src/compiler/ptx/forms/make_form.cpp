#include "compiler/ptx/forms/make_form.hpp"

#include "compiler/common/code_options.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/forms/recipes.hpp"
#include "compiler/ptx/local_variable.hpp"
#include "compiler/ptx/merge/merge_groups.hpp"
#include "compiler/ptx/optimise.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// A longer one may be cut into helpers.
constexpr unsigned longest_kernel_by_items = 5000;

bool is_merged(const ThreadMapping& mapping) {
  return mapping.merge != Shape3{1, 1, 1};
}

/// The steps that need to see what optimisation has left.
bool apply_last_steps(Function& entry, const Recipe& recipe, const Shape3& block,
                      TargetMachine& machine) {
  if (!recipe.defers_exits)
    unroll_open_loops(entry);
  else if (!defer_exits(entry))
    return false;
  if (recipe.shares_arrays) {
    if (block[0] == 0 || !share_arrays(entry, block[0] * block[1] * block[2]))
      return false;
    run_passes(*entry.getParent(), "function(infer-address-spaces,early-cse)", &machine);
  }
  return true;
}

std::optional<ThreadMapping> make_form_of_groups(Function& entry, const CodeRequest& request,
                                                 TargetMachine& machine) {
  simplify(entry, request.variant, machine);
  optimise(entry, machine);
  const std::vector<Recipe> recipes = recipes_for_groups(entry);
  if (request.form->number >= recipes.size())
    return std::nullopt;
  const Recipe& recipe = recipes[request.form->number];
  if (is_merged(recipe.mapping)) {
    if (!merge_groups(entry, {recipe.mapping.merge}))
      return std::nullopt;
    run_function_passes(
        entry,
        "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),early-cse,adce",
        &machine);
  }
  if (!apply_last_steps(entry, recipe, request.variant.local_size, machine))
    return std::nullopt;
  return recipe.mapping;
}

/// Work-items are merged before most of the optimisation, which would spell the same index in
/// another way for each neighbour that uses it.
bool merge_items(Function& entry, const ThreadMapping& mapping, TargetMachine& machine) {
  run_function_passes(entry, "loop(loop-unroll-full),sroa,early-cse,simplifycfg", &machine);
  Merge merge{mapping.merge};
  merge.spacing[mapping.axes[0]] = mapping.spacing;
  if (!merge_groups(entry, merge))
    return false;
  run_function_passes(entry, "sroa,early-cse,simplifycfg", &machine);
  return true;
}

std::optional<ThreadMapping> make_form_of_items(Function& entry, const CodeRequest& request,
                                                Size3 extents, TargetMachine& machine) {
  run_function_passes(entry, "instsimplify", &machine);
  const uint32_t row_length = extents[1] * extents[2] == 1 ? cut_rows(entry, extents[0]) : 0;
  if (row_length)
    extents = {row_length, extents[0] / row_length, 1};
  simplify(entry, request.variant, machine);

  const bool other_lanes = recorded_options(*entry.getParent()).other_lanes != 0;
  const std::vector<Recipe> recipes = recipes_for_items(entry, extents, other_lanes);
  if (request.form->number >= recipes.size())
    return std::nullopt;
  const Recipe& recipe = recipes[request.form->number];
  ThreadMapping mapping = recipe.mapping;
  mapping.row_length = row_length;
  if (row_length % (mapping.merge[0] * (mapping.axes[0] == 0 ? mapping.spacing : 1)) != 0 ||
      (mapping.lanes > 1 && !spread_loops(entry, mapping.lanes, other_lanes)) ||
      (is_merged(mapping) && !merge_items(entry, mapping, machine)))
    return std::nullopt;
  verify(*entry.getParent(), "mapping work-items to threads");
  optimise(entry, machine, recipe.is_deep ? Depth::deep : Depth::usual);
  if (!apply_last_steps(entry, recipe, mapping.block, machine))
    return std::nullopt;
  place_threads(entry, mapping);
  return mapping;
}

} // namespace

Coverage coverage_of_forms(const LoweredKernel& kernel, const CodeRequest& request) {
  const Function& function = *kernel.function;
  unsigned uses = 0;
  for (const Instruction& instruction : instructions(function))
    if (const std::optional<Primitive> primitive = primitive_of(instruction))
      uses |= group_use_of(symbol_of(*primitive));
  const auto is_local = [](const ArgumentInfo& argument) {
    return argument.kind == ArgumentInfo::Kind::local;
  };
  const bool is_independent =
      (uses == 0 || (uses == observes_groups && request.variant.local_size[0] != 0)) &&
      local_variables(*kernel.module).empty() && none_of(kernel.info.arguments, is_local) &&
      is_mergeable(function) && function.getInstructionCount() <= longest_kernel_by_items;
  return {is_independent ? Coverage::items : Coverage::groups, request.form->pattern.global};
}

std::optional<ThreadMapping> make_form(Function& entry, const CodeRequest& request,
                                       const Coverage& coverage, TargetMachine& machine) {
  assume_pattern(entry, request.form->pattern);
  return coverage.kind == Coverage::items
             ? make_form_of_items(entry, request, coverage.global, machine)
             : make_form_of_groups(entry, request, machine);
}

} // namespace weft::compiler::ptx

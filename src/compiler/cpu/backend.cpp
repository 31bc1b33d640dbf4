#include "compiler/cpu/backend.hpp"

#include "compiler/common/debug_info.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/analysis/may_wait.hpp"
#include "compiler/cpu/emit/emit.hpp"
#include "compiler/cpu/emit/entry.hpp"
#include "compiler/cpu/emit/machine.hpp"
#include "compiler/cpu/emit/polish.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/common/call_graph.hpp"
#include "compiler/common/code_options.hpp"
#include "compiler/cpu/analysis/streams.hpp"
#include "compiler/cpu/emit/take_turns.hpp"
#include "compiler/cpu/plan/choose_axis.hpp"
#include "compiler/cpu/plan/choose_tier.hpp"
#include "compiler/cpu/scalar/dissolve_groups.hpp"
#include <set>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

uint64_t longest_path(const Function& item) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(item, back_edges);
  const bool has_calls = any_of(instructions(item), [](auto& each) { return helper_of(each); });
  return back_edges.empty() && !has_calls ? item.getInstructionCount() : 0;
}

/// Those who look at the code, or ask for vectors, mean the best code.
bool may_be_quick(const LoweredKernel& kernel, const CodeRequest& request) {
  return request.first_items != 0 && !request.listings && !kernel.always_vectorise &&
         !kernel.info.verifies_facts && !kernel.info.uses_sub_groups;
}

Remark remark_at(const Instruction& instruction, Remark::Kind kind) {
  const DILocation* const location = source_location(instruction.getDebugLoc());
  return {location ? location->getFilename().str() : "", location ? location->getLine() : 0, kind};
}

} // namespace

KernelCode generate(LoweredKernel kernel, const CodeRequest& request) {
  Module& module = *kernel.module;
  std::unique_ptr<TargetMachine> machine = make_machine(request.target, kernel.optimise);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  DISubprogram* const subprogram = kernel.function->getSubprogram();
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      instruction.dropDbgRecords();

  if (request.variant.local_size == std::array<uint32_t, 3>{1, 1, 1} && kernel.optimise &&
      !request.variant.has(Fact::few_items))
    dissolve_groups(kernel);

  KernelCode code{
      .success = true, .entry = "weft." + kernel.info.name, .strings = std::move(kernel.strings)};
  std::set<Remark> remarks;
  VectoriseOptions options{
      .geometry = choose_geometry(kernel, request.variant, request.target.sub_group_size),
      .widening = {.profile = profile_of(request.target.family)},
      .machine = machine.get(),
      .forbidden = !kernel.vectorise || !kernel.optimise,
      .forced = kernel.always_vectorise,
      .other_lanes = recorded_options(module).other_lanes != 0};
  if (request.listings)
    options.widening.remark = [&](const Instruction& access, Remark::Kind kind) {
      remarks.insert(remark_at(access, kind));
    };

  const BoundKernel bound = bind_launch(*kernel.function, kernel.info, options.geometry);
  const bool takes_turns = kernel.info.uses_sub_groups && may_wait(*bound.item);
  for (Function* function : bound.helpers)
    simplify_item(*function, {.optimise = kernel.optimise});
  simplify_item(*bound.item, {.optimise = kernel.optimise, .takes_turns = takes_turns});
  code.cpu.ignores_groups = options.geometry.ignores_groups;
  code.cpu.local_bytes = bound.local_bytes;
  code.cpu.item_cost = longest_path(*bound.item);
  code.cpu.may_wait = may_wait(*bound.item);
  // A work-item that waits for an earlier one must still come after it.
  if (!options.forbidden && !code.cpu.may_wait)
    options.geometry.swaps_axes =
        choose_axis(bound, kernel.info, options.geometry, options.other_lanes);
  code.cpu.swaps_axes = options.geometry.swaps_axes;
  if (may_be_quick(kernel, request) && !options.forbidden && !code.cpu.may_wait)
    if (const QuickTier tier = judge_quick_tier(*bound.item);
        request.first_items <= tier.most_items) {
      code.cpu.quick_items = tier.most_items;
      options.quick = true;
      if (!tier.has_unknown_loop)
        options.machine = (machine = make_machine(request.target, false)).get();
    }
  if (request.variant.has(Fact::distinct_buffers)) {
    Streams streams = find_streams(*bound.item);
    code.cpu.streamed_bytes = streams.bytes;
    options.widening.outputs = std::move(streams.outputs);
  }

  Frames frames;
  std::vector<Function*> functions = bound.helpers;
  functions.push_back(bound.item);
  move_privates_to_frames(functions, frames);
  if (frames.item_bytes() != 0 && kernel.optimise)
    for (Function* function : functions)
      run_function_passes(*function, "early-cse,instcombine<no-verify-fixpoint>");
  const Regions regions = cut_at_barriers(*bound.item, frames);
  options.regions = regions.list.size();
  code.cpu.group_frames = options.regions > 1 || takes_turns;
  options.sizes.frames =
      frames.item_bytes() *
      (code.cpu.group_frames ? frame_items_for_group(max_work_group_size) : max_lanes);
  if (kernel.small_global_objects)
    options.sizes.global = small_id_limit;

  WideHelpers helpers(options.widening, options.sizes, options.forced);
  options.widening.widen_helper = std::bind_front(&WideHelpers::widened, &helpers);
  std::vector<RegionCode> region_code;
  for (const Region& region : regions.list) {
    const bool may_pause = takes_turns && may_wait(*region.function);
    if (!may_pause)
      relax_local_loads(*region.function);
    RegionCode& made = region_code.emplace_back(vectorise(*region.function, options, helpers));
    made.may_pause = may_pause;
    if (may_pause)
      take_turns(*made.general, made.layout.width, frames);
    code.width = std::max(code.width, made.layout.width);
    if (!made.obstacle.empty())
      code.log =
          fmt::format("note: kernel {} is not vectorised: {}\n", kernel.info.name, made.obstacle);
  }
  for (const RegionCode& made : region_code)
    if (code.width == 1 && made.preference)
      remarks.insert({.kind = *made.preference});
  code.cpu.item_bytes = frames.item_bytes();
  std::ranges::copy(region_code.front().layout.step(), code.cpu.step.begin());
  if (options.quick) // So that the best code can take over any of its units.
    code.cpu.step[0] = request.target.sub_group_size;

  Function* const entry = build_entry(regions, region_code, options.geometry);
  entry->setName(code.entry);
  entry->setSubprogram(subprogram);
  verify(module, "vectorising");
  if (kernel.info.verifies_facts && !kernel.debug && !request.listings)
    StripDebugInfo(module); // The claims have their lines by now.
  polish(*entry, options.widening.profile, kernel.info.argument_block_size, kernel.optimise);
  emit_shared_object(module, *machine, request.listings, code);
  if (kernel.info.calls_host)
    code.cpu.stack_bytes += HostLibrary::stack_bytes;
  code.remarks.assign(remarks.begin(), remarks.end());
  return code;
}

} // namespace weft::compiler::cpu

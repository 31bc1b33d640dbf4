#include "compiler/ptx/backend.hpp"

#include "artifact/ptx_launch.hpp"
#include "artifact/ptx_target.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/common/uniformity.hpp"
#include "compiler/ptx/bounds/check_bounds.hpp"
#include "compiler/ptx/forms/make_form.hpp"
#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/machine.hpp"
#include "compiler/ptx/merge/merge_groups.hpp"
#include "compiler/ptx/optimise.hpp"
#include "compiler/ptx/passes.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

bool has_inline_ptx(const Module& module) {
  const auto is_inline_ptx = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && call->isInlineAsm();
  };
  return !module.getModuleInlineAsm().empty() || any_of(module, [&](const Function& function) {
    return any_of(instructions(function), is_inline_ptx);
  });
}

/// Only inline PTX can need all that the card and its driver have. Other code is the same for every
/// driver.
Target target_for(const LoweredKernel& kernel, const Target& card) {
  Target target = has_inline_ptx(*kernel.module) ? card : plain_ptx_target(card);
  // An image takes more room than the pointer that applications count it as. So the parameters may
  // pass 4 KiB, which PTX 8.1 is the first to allow.
  if (kernel.info.argument_block_size > max_argument_block)
    target.features = std::max<std::string>(target.features, "+ptx81");
  return target;
}

/// Tells the driver the largest block, so that it leaves each thread few enough registers.
void bound_block(Function& entry, const Shape3& block, unsigned max_registers) {
  constexpr unsigned registers_of_block = 65536, least_registers = 24, most_registers = 255;
  const auto [x, y, z] = block;
  const unsigned threads = x ? x * y * z : max_block_size;
  if (max_registers) {
    // Registers are handed out to four warps at a time, and eight to a thread.
    const unsigned available = registers_of_block / round_up(threads, 128) / 8 * 8;
    entry.addFnAttr("nvvm.maxnreg", utostr(std::clamp(max_registers, least_registers,
                                                      std::min(available, most_registers))));
  } else if (x) {
    entry.addFnAttr("nvvm.reqntid", fmt::format("{},{},{}", x, y, z));
  } else {
    entry.addFnAttr("nvvm.maxntid", utostr(threads));
  }
}

Function& retarget(LoweredKernel& kernel, const Variant& variant, const Coverage& coverage,
                   const TargetMachine& machine) {
  Module& module = *kernel.module;
  if (kernel.debug)
    keep_only_lines(module);
  else
    StripDebugInfo(module);
  Function& entry = make_entry(*kernel.function);
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  entry.setName(entry_name(kernel.info.name));
  if (coverage.kind != Coverage::items)
    bound_block(entry, variant.local_size, kernel.max_registers);
  if (coverage.kind == Coverage::grids)
    split_on_textures(entry);
  else
    assume_textures(module);
  for (Function* function : reachable_definitions(entry)) {
    split_warps(*function, kernel.info.sub_group_size);
    lower_meetings(*function, kernel.info.sub_group_size);
  }
  cut_long_functions(entry);
  for (Function* function : reachable_definitions(entry)) {
    if (kernel.info.flushes_denormals)
      function->addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    if (!kernel.reproducible)
      approximate_math(*function);
    mark_variable_operands(*function);
    lower_primitives(*function, variant, coverage);
    order_atomics(*function);
  }
  return entry;
}

/// Tools that look at a kernel's lines should also see the blocks that the program asked for. And
/// the driver's linker, which compiles forms, lets a helper take more registers than a block has.
bool allows_forms(const LoweredKernel& kernel, Function& entry, const Variant& variant) {
  return kernel.optimise && kernel.vectorise && !kernel.debug && variant.has(Fact::small_ids) &&
         reachable_helpers(entry).empty();
}

/// The steps that would keep groups from being merged. Returns the bytes of the local variables.
uint32_t finish(Function& entry) {
  for (Function* function : reachable_definitions(entry)) {
    // The assembler of CUDA 13.0 misses that lanes can part in a loop with two entries. It then
    // keeps their counters in registers that the warp shares, and each part advances them.
    give_loops_one_entry(*function);
    split_narrow_vectors(*function);
    sum_distances(*function);
    widen_integers(*function);
    keep_operands_variable(*function);
    keep_null_pointers(*function);
    keep_denormal_sums(*function);
    keep_nans_in_sums(*function);
    hide_wrapping_indices(*function);
    lower_claims(*function, [](IRBuilder<>& builder) {
      return read_header(builder, builder.getPtrTy(global_space),
                         offsetof(GridHeader, printf_buffer));
    });
  }
  const uint32_t local_memory = lay_out_shared_memory(entry);
  read_header_for_helpers(entry);
  lend_frames(entry);
  pass_values_down(entry);
  return local_memory;
}

template <auto Pass>
void on_kernel(Module& module) {
  Pass(entry_of(module));
}

} // namespace

KernelCode generate(LoweredKernel kernel, const CodeRequest& request) {
  Module& module = *kernel.module;
  const bool is_checked =
      request.target.checked && request.kernel != ProgramVariables::constructor_name;
  BoundsInfo bounds = is_checked ? check_bounds(kernel) : BoundsInfo();
  // `weft check` adds -g only for the names in its reports, which must not cost the forms.
  kernel.debug &= !request.target.checked;
  const std::unique_ptr<TargetMachine> machine =
      make_machine(target_for(kernel, request.target), kernel.optimise);
  const Function* const sampling = module.getFunction(symbol_of(Primitive::read_texture));
  const bool uses_textures = sampling && !sampling->use_empty();
  const bool is_unordered = is_mergeable(*kernel.function);
  const Coverage coverage = request.form ? coverage_of_forms(kernel, request) : Coverage();
  Function& entry = retarget(kernel, request.variant, coverage, *machine);
  verify(module, "retargeting to PTX");
  const bool has_forms = allows_forms(kernel, entry, request.variant);

  KernelCode code{.success = true,
                  .entry = entry.getName().str(),
                  .strings = std::move(kernel.strings),
                  .width = request.target.sub_group_size,
                  .has_forms = has_forms,
                  .uses_textures = uses_textures,
                  .has_lines = kernel.debug,
                  .is_optimised = kernel.optimise,
                  .bounds = std::move(bounds)};
  if (request.form) {
    std::optional<ThreadMapping> mapping = make_form(entry, request, coverage, *machine);
    if (!mapping)
      return code;
    code.mapping = std::move(*mapping);
    if (code.mapping.has_own_blocks())
      bound_block(entry, code.mapping.block, kernel.max_registers);
  } else if (kernel.optimise) {
    simplify(entry, request.variant, *machine);
    optimise(entry, *machine);
  } else {
    run_passes(module, "globaldce", machine.get());
  }
  code.mapping.can_reverse = has_forms && is_unordered;
  if (code.mapping.can_reverse)
    allow_reversal(entry);
  code.local_memory = finish(entry);
  protect_calls(entry);
  if (request.listings)
    raw_string_ostream(code.ir) << module;
  code.image = emit(module, *machine);
  if (request.listings)
    code.assembly = code.image;
  return code;
}

std::vector<NamedPass> named_passes() {
  return {
      {"ptx-keep-only-lines", keep_only_lines},
      {"ptx-make-entry", on_kernel<make_entry>},
      {"ptx-split-warps-8", [](Module& module) { split_warps(entry_of(module), 8); }},
      {"ptx-lower-meetings", [](Module& module) { lower_meetings(entry_of(module), warp_size); }},
      {"ptx-keep-null-pointers", on_kernel<keep_null_pointers>},
      {"ptx-hide-wrapping-indices", on_kernel<hide_wrapping_indices>},
      {"ptx-keep-denormal-sums", on_kernel<keep_denormal_sums>},
      {"ptx-keep-nans-in-sums", on_kernel<keep_nans_in_sums>},
      {"ptx-lower-primitives",
       [](Module& module) {
         for (Function* function : reachable_definitions(entry_of(module)))
           lower_primitives(*function, {});
       }},
      {"ptx-lower-primitives-16x4",
       [](Module& module) {
         lower_primitives(entry_of(module), {.local_size = {16, 4, 1},
                                             .facts = {Fact::zero_offset, Fact::small_ids}});
       }},
      {"ptx-split-on-textures", on_kernel<split_on_textures>},
      {"ptx-order-atomics", on_kernel<order_atomics>},
      {"ptx-approximate-math", on_kernel<approximate_math>},
      {"ptx-mark-read-only-buffers", on_kernel<mark_read_only_buffers>},
      {"ptx-request-unrolling", [](Module& module) { request_unrolling(entry_of(module)); }},
      {"ptx-merge-two-groups",
       [](Module& module) {
         if (is_mergeable(entry_of(module)))
           merge_groups(entry_of(module), {.factors = {2, 1, 1}});
       }},
      {"ptx-variable-operands",
       [](Module& module) {
         Function& entry = entry_of(module);
         mark_variable_operands(entry);
         assume_pattern(entry, {.integers = {{0, 7}}});
         keep_operands_variable(entry);
       }},
      {"ptx-cut-rows-of-6400", [](Module& module) { cut_rows(entry_of(module), 6400); }},
      {"ptx-spread-over-2", [](Module& module) { spread_loops(entry_of(module), 2, true); }},
      {"ptx-sum-distances", on_kernel<sum_distances>},
      {"ptx-widen-integers", on_kernel<widen_integers>},
      {"ptx-decide-comparisons", on_kernel<decide_comparisons>},
      {"ptx-negate-products", on_kernel<negate_products>},
      {"ptx-unroll-open-loops", on_kernel<unroll_open_loops>},
      {"ptx-defer-exits", on_kernel<defer_exits>},
      {"ptx-share-arrays-of-64", [](Module& module) { share_arrays(entry_of(module), 64); }},
      {"ptx-lay-out-shared-memory", on_kernel<lay_out_shared_memory>},
      {"ptx-finish", on_kernel<finish>},
  };
}

} // namespace weft::compiler::ptx

#include "compiler/common/lowered_kernel.hpp"

#include "compiler/common/address_spaces.hpp"
#include "compiler/common/alias_scopes.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/code_options.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/contraction.hpp"
#include "compiler/common/debug_info.hpp"
#include "compiler/common/describe_kernel.hpp"
#include "compiler/common/entry.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/common/guard_division.hpp"
#include "compiler/common/inline_calls.hpp"
#include "compiler/common/licences.hpp"
#include "compiler/common/lower_printf.hpp"
#include "compiler/common/math_calls.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/common/pointer_origins.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/common/program_variables.hpp"

#include "compiler/common/helpers.hpp"
#include "compiler/common/load_kernel.hpp"
#include <CL/cl.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Erases all that the kernel does not use. A name of the program's can then not capture a call
/// that a built-in makes.
void keep_only(Function& kernel) {
  Module& module = *kernel.getParent();
  for (GlobalValue& value : module.global_values())
    if (&value != &kernel && !value.isDeclaration())
      value.setLinkage(GlobalValue::InternalLinkage);
  run_passes(module, "globaldce", nullptr);
}

/// Clang makes every function convergent, which would pin the work-item functions in place.
void free_pure_primitives(Module& module) {
  for (Function& function : module) {
    const std::optional<Primitive> primitive = primitive_named(function.getName());
    if (!function.isDeclaration() || !primitive)
      continue;
    function.setDoesNotThrow();
    function.setWillReturn();
    const bool pure = function.doesNotAccessMemory() || primitive == Primitive::program_variables;
    if (pure) {
      function.setDoesNotAccessMemory();
      function.setNotConvergent();
      function.setNoSync();
      function.setSpeculatable();
    }
    for (User* user : function.users()) {
      auto* call = cast<CallInst>(user);
      call->setAttributes({});
      call->setCallingConv(function.getCallingConv());
    }
  }
}

/// The SPIR-V reader's function from a barrier's computed semantics to its flags has no case for
/// none, so such a barrier would be undefined.
void allow_barriers_without_flags(Module& module) {
  if (Function* const translation = module.getFunction("__translate_spirv_memory_fence"))
    for (BasicBlock& block : *translation)
      if (isa<UnreachableInst>(block.getTerminator())) {
        block.getTerminator()->eraseFromParent();
        IRBuilder<>(&block).CreateRet(Constant::getNullValue(translation->getReturnType()));
      }
}

uint64_t size_of_variables(const Module& module) {
  uint64_t size = 0;
  for (const GlobalVariable& variable : module.globals())
    size += module.getDataLayout().getTypeAllocSize(variable.getValueType()) +
            variable.getAlign().valueOrOne().value();
  return size;
}

Fusion fusion_for(const Target& target, bool reproducible) {
  if (reproducible)
    return Fusion::except_half;
  if (target.kind == Target::Kind::ptx)
    return Fusion::all;
  return target.has_fma ? Fusion::except_half : Fusion::none;
}

SmallVector<const Argument*> restricted_arguments(const LoweredKernel& kernel) {
  SmallVector<const Argument*> restricted;
  for (auto [parameter, argument] : zip(kernel.function->args(), kernel.info.arguments))
    if ((argument.type_qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT) != 0)
      restricted.push_back(&parameter);
  return restricted;
}

Inlining inlining_for(const Target& target, const CodeOptions& options) {
  if (target.checked || target.debugged)
    return Inlining::all;
  return options.keep_calls != 0 ? Inlining::necessary : Inlining::worthwhile;
}

/// Leaves the kernel and its helpers, with the built-ins expanded in them.
void resolve_calls(LoweredKernel& kernel, Target target, Inlining inlining) {
  Function& entry = *kernel.function;
  inline_definitions(entry, inlining);
  keep_only(entry);
  claim_no_traps(entry);
  lower_claims(entry, [](IRBuilder<>& builder) {
    return call_primitive(builder, Primitive::printf_buffer, builder.getPtrTy(global_space));
  });
  target.sub_group_size = kernel.info.sub_group_size;
  Builtins builtins(*kernel.module, target, kernel.reproducible);
  const auto inline_all_builtins = [&, functions = reachable_definitions(entry)] {
    for (Function* function : functions)
      inline_builtins(*function, builtins);
  };
  inline_all_builtins();
  if (kernel.info.uses_printf) {
    kernel.strings = lower_printf(*kernel.module);
    inline_all_builtins();
  }
  keep_only(entry);
}

} // namespace

LoweredKernel lower_kernel(LLVMContext& context, const CodeRequest& request) {
  LoweredKernel kernel{.module = load_kernel(context, request)};
  Module& module = *kernel.module;
  const CodeOptions options = recorded_options(module);
  kernel.optimise = options.no_optimise == 0;
  kernel.vectorise = options.no_vectorise == 0;
  kernel.always_vectorise = options.always_vectorise != 0;
  kernel.debug = options.debug != 0;
  kernel.reproducible = options.reproducible != 0;
  kernel.max_registers = options.max_registers;

  if (kernel.debug || request.target.checked)
    drop_debug_address_spaces(module);
  else if (!request.listings && options.verify_facts == 0)
    StripDebugInfo(module);
  allow_barriers_without_flags(module);
  promote_variables(module);
  if (kernel.reproducible)
    make_exact(module, false);
  if (kernel.optimise)
    use_licences(module);
  pair_contractible(module);
  withdraw_licences(module);
  call_builtins_for_math(module);

  Function& declared = *module.getFunction(request.kernel);
  kernel.info = describe_kernel(declared, request.target);
  if (kernel.info.verifies_facts)
    enable_claims(module);
  const bool has_small_variables = size_of_variables(module) <= small_id_limit;
  lower_program_variables(module);
  kernel.function = &make_entry(kernel_body(declared), kernel.info, request.variant);
  Function& entry = *kernel.function;

  resolve_calls(kernel, request.target, inlining_for(request.target, options));
  free_pure_primitives(module);
  withdraw_licences(module);
  // The checker must first see the divisors as they are.
  if (!request.target.is_inspected())
    for_each(module, guard_divisions);
  settle_contraction(module, fusion_for(request.target, kernel.reproducible));
  if (kernel.reproducible || options.exact_divide_sqrt != 0)
    make_exact(module, !kernel.reproducible);
  infer_address_spaces(module);
  specialise_helpers(entry);
  // Speculating a division would drop its !fpmath, and so change its rounding in some variants.
  run_passes(module,
             kernel.optimise
                 ? "function(sroa,instsimplify,simplifycfg<no-speculate-blocks>),globaldce"
                 : "function(sroa,dce,unreachableblockelim),globaldce",
             nullptr);
  kernel.small_global_objects = request.variant.has(Fact::small_buffers) && has_small_variables &&
                                !takes_pointers_from_memory(entry);
  add_alias_scopes(entry, request.variant.has(Fact::distinct_buffers),
                   restricted_arguments(kernel));
  verify(module, "lowering");
  return kernel;
}

} // namespace weft::compiler

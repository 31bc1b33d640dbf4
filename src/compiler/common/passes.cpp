#include "compiler/common/passes.hpp"

#include "compiler/common/address_spaces.hpp"
#include "compiler/common/alias_scopes.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/contraction.hpp"
#include "compiler/common/debug_info.hpp"
#include "compiler/common/describe_kernel.hpp"
#include "compiler/common/entry.hpp"
#include "compiler/common/guard_division.hpp"
#include "compiler/common/helpers.hpp"
#include "compiler/common/inline_calls.hpp"
#include "compiler/common/licences.hpp"
#include "compiler/common/lower_printf.hpp"
#include "compiler/common/math_calls.hpp"
#include "compiler/common/normalise.hpp"
#include "compiler/common/program_variables.hpp"

namespace weft::compiler {

using namespace llvm;

namespace {

const Target example_target{.sub_group_size = 8};

Function& first_kernel(Module& module) {
  for (Function& function : module)
    if (function.getCallingConv() == CallingConv::SPIR_KERNEL)
      return function;
  throw CompileError("error: the module has no kernel");
}

/// The variant knows that the last argument is 7.
void make_example_entry(Module& module) {
  Function& kernel = first_kernel(module);
  const uint32_t last = kernel.arg_size() - 1;
  make_entry(kernel_body(kernel), describe_kernel(kernel, example_target),
             {.known_arguments = {{last, 7}}});
}

void inline_example_builtins(Module& module) {
  Builtins builtins(module, example_target, false);
  inline_builtins(first_kernel(module), builtins);
}

} // namespace

std::vector<NamedPass> named_passes() {
  return {
      {"alias-scopes", [](Module& module) { add_alias_scopes(first_kernel(module), false, {}); }},
      {"alias-scopes-distinct",
       [](Module& module) { add_alias_scopes(first_kernel(module), true, {}); }},
      {"debug-address-spaces", drop_debug_address_spaces},
      {"entry", make_example_entry},
      {"fuse", [](Module& module) { settle_contraction(module, Fusion::all); }},
      {"guard-divisions", [](Module& module) { for_each(module, guard_divisions); }},
      {"infer-address-spaces", [](Module& module) { infer_address_spaces(module); }},
      {"inline-builtins", inline_example_builtins},
      {"inline-definitions",
       [](Module& module) { inline_definitions(first_kernel(module), Inlining::worthwhile); }},
      {"inline-necessary",
       [](Module& module) { inline_definitions(first_kernel(module), Inlining::necessary); }},
      {"licences",
       [](Module& module) {
         use_licences(module);
         withdraw_licences(module);
       }},
      {"lower-printf", [](Module& module) { lower_printf(module); }},
      {"math-calls", call_builtins_for_math},
      {"normalise", normalise},
      {"pair-contractible", pair_contractible},
      {"program-variables", lower_program_variables},
      {"specialise-helpers", [](Module& module) { specialise_helpers(first_kernel(module)); }},
      {"unfuse", [](Module& module) { settle_contraction(module, Fusion::none); }},
  };
}

} // namespace weft::compiler

#include "compiler/common/inline_calls.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/claims.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/expand/compiler_hooks.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/common/primitives.hpp"

#include "compiler/common/describe_kernel.hpp"
#include "compiler/common/host_library.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/signature.hpp"
#include "compiler/common/unfold_recursion.hpp"
#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t max_instructions = 20'000'000;
/// A function of this many instructions costs about as much as a call of it.
constexpr uint64_t size_of_call = 60;
/// What inlining one function may add to a kernel. Arrays that are passed to a helper cannot live
/// in registers, so this is generous.
constexpr uint64_t most_growth = 10'000;
constexpr uint64_t most_growth_if_noinline = 2'000;
/// What a built-in is taken to expand to.
constexpr uint64_t size_of_builtin = 4;

constexpr StringLiteral helper_attribute = "weft.helper";

bool names_local_variable(const Value* value) {
  if (const auto* variable = dyn_cast<GlobalVariable>(value))
    return variable->getAddressSpace() == local_space;
  return isa<ConstantExpr>(value) &&
         any_of(cast<User>(value)->operand_values(), names_local_variable);
}

/// What has to end up in the kernel itself. Asked about callees first.
class Obligations {
public:
  explicit Obligations(ArrayRef<CallGroup> groups) {
    for (const CallGroup& group : groups)
      for (const Function* function : group.members)
        if (function->isDeclaration())
          group_uses_[function] = group_use_of_builtin(function->getName());
    uses_sub_groups_ =
        any_of(group_uses_, [](const auto& entry) { return entry.second & uses_sub_groups; });
    for (const CallGroup& group : groups)
      add(group);
  }

  bool must_inline(const Function& function) const { return obliged_.contains(&function); }

private:
  void add(const CallGroup& group) {
    bool is_obliged = group.recurses;
    unsigned use = 0;
    for (Function* function : group.members) {
      is_obliged |=
          function->isDeclaration()
              ? obliges_callers(*function)
              : any_of(instructions(function), [&](auto& each) { return belongs_in_kernel(each); });
      for (const CallInst* call : calls_in(*function)) {
        const unsigned callee_use = group_uses_.lookup(callee_of(*call));
        if (group.recurses && (callee_use & has_meeting))
          throw CompileError(fmt::format(
              "{}'{}' is recursive, so it cannot use a barrier or an operation of its work-group "
              "or sub-group",
              error_prefix(*call), demangle(function->getName())));
        use |= callee_use;
      }
    }
    for (const Function* function : group.members) {
      group_uses_[function] |= use;
      if (is_obliged)
        obliged_.insert(function);
    }
  }

  bool obliges_callers(const Function& builtin) const {
    return (group_uses_.lookup(&builtin) & (has_meeting | uses_scratch)) != 0 ||
           builtin.hasFnAttribute(handle_attribute) || is_trap(builtin) ||
           (uses_sub_groups_ && base_name(builtin.getName()).starts_with("atom"));
  }

  bool belongs_in_kernel(const Instruction& instruction) const {
    if (const auto* call = dyn_cast<CallInst>(&instruction);
        call && !call->isInlineAsm() && (!callee_of(*call) || must_inline(*callee_of(*call))))
      return true;
    return (uses_sub_groups_ && (instruction.isAtomic() || instruction.isVolatile())) ||
           any_of(instruction.operand_values(), names_local_variable);
  }

  DenseMap<const Function*, unsigned> group_uses_;
  DenseSet<const Function*> obliged_;
  bool uses_sub_groups_ = false;
};

void check_size(const Function& kernel, ArrayRef<CallGroup> groups,
                function_ref<bool(const Function&)> is_inlined) {
  DenseMap<const Function*, uint64_t> sizes;
  for (const CallGroup& group : groups) {
    uint64_t size = 0;
    for (Function* function : group.members) {
      size += function->getInstructionCount();
      for (const CallInst* call : calls_in(*function))
        size += sizes.lookup(callee_of(*call));
    }
    if (size > max_instructions)
      throw CompileError(
          fmt::format("error: kernel '{}' has more than {} instructions once its calls "
                      "are inlined",
                      kernel.getName().str(), max_instructions));
    for (const Function* function : group.members)
      sizes[function] = is_inlined(*function) ? size : 0;
  }
}

bool is_worth_inlining(Function& function, uint64_t sites) {
  uint64_t size = function.getInstructionCount();
  for (const CallInst* call : calls_in(function))
    size += isa<IntrinsicInst>(call) ? 0 : size_of_builtin;
  return size <= size_of_call ||
         size * (sites - 1) <= (function.hasFnAttribute(Attribute::NoInline) &&
                                        !function.hasFnAttribute(Attribute::OptimizeNone)
                                    ? most_growth_if_noinline
                                    : most_growth);
}

/// A variadic function cannot be inlined either, which inline_call then reports.
bool can_stay(const Function& function) {
  return !function.isVarArg() && all_of(function.users(), [&](const User* user) {
    const auto* call = dyn_cast<CallInst>(user);
    return call && call->getCalledFunction() == &function;
  });
}

SmallPtrSet<AllocaInst*, 8> variables_of(Function& function) {
  SmallPtrSet<AllocaInst*, 8> variables;
  for (Instruction& instruction : instructions(function))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      variables.insert(variable);
  return variables;
}

bool is_helper(const Function* function) {
  return function && function->hasFnAttribute(helper_attribute);
}

} // namespace

void inline_call(CallInst& call, Calls& new_calls) {
  Function* callee = callee_of(call);
  if (callee->getFunctionType() != call.getFunctionType())
    throw CompileError(fmt::format("{}the call of '{}' does not match its definition",
                                   error_prefix(call), demangle(callee->getName())));
  call.setCalledFunction(callee);
  // As alias scopes, `restrict` would let accesses cross the barriers in the callee.
  for (Argument& parameter : callee->args()) {
    parameter.removeAttr(Attribute::NoAlias);
    call.removeParamAttr(parameter.getArgNo(), Attribute::NoAlias);
  }
  InlineFunctionInfo info;
  if (const InlineResult result = InlineFunction(call, info); !result.isSuccess())
    throw CompileError(fmt::format("{}cannot inline '{}': {}", error_prefix(call),
                                   demangle(callee->getName()), result.getFailureReason()));
  for (CallBase* inlined : info.InlinedCallSites)
    new_calls.push_back(cast<CallInst>(inlined));
}

void check_inlined_size(Function& kernel) {
  const std::vector<CallGroup> groups = call_groups(kernel);
  for (const CallGroup& group : groups)
    if (group.recurses && is_contained(group.members, &kernel_body(kernel)))
      throw CompileError(
          fmt::format("error: kernel '{}' is recursive, which only other functions can be",
                      kernel.getName().str()));
  check_size(kernel, groups, std::bind_front(&Obligations::must_inline, Obligations(groups)));
}

// Calls are taken last to first, so that splitting a long block at each one moves little.

void inline_definitions(Function& kernel, Inlining inlining) {
  const std::vector<CallGroup> groups = call_groups(kernel);
  const Obligations obligations(groups);
  if (inlining == Inlining::all)
    check_size(kernel, groups, [](const Function&) { return true; });
  DenseMap<const Function*, uint64_t> sites;
  for (const CallGroup& group : groups)
    for (Function* function : group.members)
      for (const CallInst* call : calls_in(*function))
        ++sites[callee_of(*call)];

  // Promoting a variable costs time for every block of its function, so callees come first.
  for (const CallGroup& group : groups) {
    for (Function* function : group.members) {
      const Calls calls = calls_in(*function);
      const auto own_variables =
          group.recurses ? variables_of(*function) : SmallPtrSet<AllocaInst*, 8>();
      Calls builtin_calls;
      for (CallInst* call : reverse(calls))
        if (Function* callee = helper_of(*call);
            callee && !is_helper(callee) && !is_contained(group.members, callee))
          inline_call(*call, builtin_calls);
      if (group.recurses)
        for (AllocaInst* variable : variables_of(*function))
          if (!own_variables.contains(variable))
            share_between_depths(*variable);
      promote_variables(*function);
    }
    if (group.recurses)
      unfold_recursion(group.members);
    Function& function = *group.members.front();
    if (inlining == Inlining::all || &function == &kernel || function.isDeclaration() ||
        obligations.must_inline(function) || !can_stay(function))
      continue;
    if (inlining == Inlining::necessary || !is_worth_inlining(function, sites[&function]))
      function.addFnAttr(helper_attribute);
  }
}

void inline_builtins(Function& function, Builtins& builtins) {
  Calls pending;
  Calls fresh = calls_in(function);
  while (true) {
    // Hooks come first, since they give the constants that prune the other calls.
    for (CallInst* call : std::exchange(fresh, {}))
      if (!expand_compiler_hook(*call, builtins.target()))
        pending.push_back(call);
    if (pending.empty())
      return;
    CallInst* call = pending.back();
    pending.pop_back();
    Function* callee = callee_of(*call);
    if (!callee || callee->isIntrinsic() || is_helper(callee) ||
        (!callee->hasLocalLinkage() && builtins.expand(*call, fresh)))
      continue;
    if (callee->isDeclaration() && builtins.defines(*callee))
      builtins.link(*callee);
    if (!callee_of(*call)->isDeclaration())
      inline_call(*call, fresh);
    else if (!primitive_named(callee->getName()) && callee->getName() != "printf")
      throw CompileError(fmt::format("{}undefined function '{}'", error_prefix(*call),
                                     demangle(callee->getName())));
  }
}

} // namespace weft::compiler

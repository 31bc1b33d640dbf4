#include "compiler/frontend/executable.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/describe_kernel.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/common/host_library.hpp"
#include "compiler/common/inline_calls.hpp"
#include "compiler/common/program_variables.hpp"
#include "compiler/frontend/sub_group_demands.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler {

using namespace llvm;

namespace {

bool is_kernel(const Function& function) {
  return function.getCallingConv() == CallingConv::SPIR_KERNEL && !function.isDeclaration();
}

void check_unnamed_callee(const CallInst& call, const Target& target) {
  if (is_host_call(call)) {
    if (target.kind != Target::Kind::cpu)
      throw CompileError(fmt::format("error: '{}' lies in an object file or a library, which only "
                                     "the CPU can run; a .c file works on every device",
                                     demangle(call.getFunction()->getName())));
    return;
  }
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (!assembly)
    throw CompileError(error_prefix(call) + "OpenCL does not allow calls through pointers");
  if (target.kind != Target::Kind::ptx && !assembly->getAsmString().trim().empty())
    throw CompileError(error_prefix(call) + "inline assembly is taken to be PTX, which only an " +
                       "NVIDIA device can run");
}

void check_calls(ArrayRef<Function*> functions, const Target& target) {
  for (Function* function : functions) {
    for (Instruction& instruction : instructions(function)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call)
        continue;
      Function* callee = callee_of(*call);
      if (!callee)
        check_unnamed_callee(*call, target);
      else if (callee->getFunctionType() != call->getFunctionType())
        throw CompileError(fmt::format("{}the call of '{}' does not match its definition",
                                       error_prefix(*call), demangle(callee->getName())));
    }
  }
}

} // namespace

void gather_constructors(Module& module) {
  const GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (list && list->hasInitializer() && list->getInitializer()->getNumOperands() != 0) {
    IRBuilder<> builder(module.getContext());
    Function* kernel =
        Function::Create(FunctionType::get(builder.getVoidTy(), false),
                         GlobalValue::ExternalLinkage, ProgramVariables::constructor_name, module);
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
    for (const Value* entry : list->getInitializer()->operands()) {
      auto* constructor = cast<Function>(cast<Constant>(entry)->getOperand(1)->stripPointerCasts());
      constructor->setCallingConv(CallingConv::SPIR_FUNC);
      builder.CreateCall(constructor)->setCallingConv(CallingConv::SPIR_FUNC);
    }
    builder.CreateRetVoid();
  }
  for (GlobalVariable& variable : make_early_inc_range(module.globals()))
    if (variable.hasAppendingLinkage())
      variable.eraseFromParent();
}

void drop_unused_functions(Module& module) {
  DenseSet<Function*> used;
  for (Function& function : module)
    if (is_kernel(function))
      used.insert_range(reachable_functions(function));
  for (Function& function : module)
    if (!used.contains(&function))
      function.deleteBody();
  for (Function& function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
}

ProgramInfo check_and_describe(Module& module, const Target& target) {
  promote_variables(module);
  ProgramInfo info{.variables = describe_variables(module)};
  SetVector<Function*> used;
  for (Function& function : module) {
    if (!is_kernel(function))
      continue;
    check_inlined_size(function);
    used.insert_range(reachable_functions(function));
    if (function.getName() == ProgramVariables::constructor_name) {
      info.variables.constructor = ProgramVariables::constructor_name;
      continue;
    }
    info.kernels.push_back(describe_kernel(function, target));
    info.kernels.back().required_sub_groups = required_sub_groups(function);
  }
  check_calls(used.getArrayRef(), target);
  return info;
}

} // namespace weft::compiler

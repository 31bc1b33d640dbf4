#include "artifact/ptx_launch.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/local_variable.hpp"
#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/space_mapper.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

unsigned ptx_space(unsigned spir_space) {
  if (spir_space == constant_space)
    return global_space;
  return spir_space == generic_space ? flat_space : spir_space;
}

SmallVector<GlobalVariable*> map_globals(Module& module, SpaceMapper& mapper) {
  SmallVector<GlobalVariable*> originals(make_pointer_range(module.globals()));
  for (GlobalVariable* original : originals) {
    const bool local = original->getAddressSpace() == local_space;
    auto* mapped = new GlobalVariable(
        module, mapper.remapType(original->getValueType()), original->isConstant(),
        local ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage, nullptr,
        local ? "$local" : "$constant", nullptr, GlobalValue::NotThreadLocal,
        local ? local_space : global_space);
    mapped->setAlignment(original->getPointerAlignment(module.getDataLayout()));
    mapper.values[original] =
        ConstantExpr::getPointerCast(mapped, mapper.remapType(original->getType()));
  }
  for (GlobalVariable* original : originals)
    if (original->getAddressSpace() != local_space)
      cast<GlobalVariable>(mapper.values[original]->stripPointerCasts())
          ->setInitializer(mapper.map(original->getInitializer()));
  return originals;
}

bool points_to(const Argument& argument, unsigned space) {
  return argument.getType()->isPointerTy() && !argument.hasByValAttr() &&
         argument.getType()->getPointerAddressSpace() == space;
}

Function* declare_entry(Function& kernel, SpaceMapper& mapper) {
  LLVMContext& context = kernel.getContext();
  SmallVector<Type*> parameters;
  for (const Argument& argument : kernel.args())
    parameters.push_back(points_to(argument, local_space) ? Type::getInt64Ty(context)
                                                          : mapper.remapType(argument.getType()));
  parameters.push_back(PointerType::get(context, flat_space));
  return Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                          GlobalValue::ExternalLinkage, "", kernel.getParent());
}

void map_arguments(Function& kernel, Function& entry, SpaceMapper& mapper) {
  for (auto [argument, parameter] : zip(kernel.args(), entry.args())) {
    parameter.setName(argument.getName());
    mapper.values[&argument] = &parameter;
    if (!points_to(argument, local_space))
      continue;
    auto* variable = new GlobalVariable(*entry.getParent(),
                                        ArrayType::get(Type::getInt8Ty(entry.getContext()), 0),
                                        false, GlobalValue::ExternalLinkage, nullptr, "$argument",
                                        nullptr, GlobalValue::NotThreadLocal, local_space);
    variable->setAlignment(Align(max_alignment));
    set_local_argument(*variable, {.parameter = argument.getArgNo(), .group = 0});
    mapper.values[&argument] = variable;
  }
}

void set_attributes(Function& kernel, Function& entry, SpaceMapper& mapper) {
  LLVMContext& context = entry.getContext();
  entry.setCallingConv(CallingConv::PTX_Kernel);
  entry.setAttributes({});
  entry.setDoesNotThrow();
  entry.setConvergent();
  const auto pass_by_value = [&](Argument& parameter, Type* type, Align alignment) {
    parameter.addAttr(Attribute::getWithByValType(context, type));
    parameter.addAttr(Attribute::getWithAlignment(context, alignment));
  };
  for (auto [argument, parameter] : zip(kernel.args(), entry.args())) {
    if (Type* type = argument.getParamByValType()) {
      pass_by_value(parameter, mapper.remapType(type),
                    argument.getPointerAlignment(kernel.getDataLayout()));
    } else if (points_to(argument, constant_space)) {
      parameter.addAttr(Attribute::NoAlias);
      parameter.addAttr(Attribute::ReadOnly);
    }
  }
  Argument& header = *entry.getArg(kernel.arg_size());
  header.setName("header");
  pass_by_value(header, ArrayType::get(Type::getInt8Ty(context), sizeof(GridHeader)),
                Align(alignof(GridHeader)));
}

void copy_body(Function& from, Function& to, SpaceMapper& mapper) {
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(&to, &from, mapper.values, CloneFunctionChangeType::GlobalChanges, returns, "",
                    nullptr, &mapper, &mapper);
  simplify_casts(to);
  for (Instruction& instruction : instructions(to))
    if (helper_of(instruction)) {
      cast<CallInst>(instruction).setAttributes({});
      cast<CallInst>(instruction).setCallingConv(CallingConv::C);
    }
}

/// Its own helpers are mapped already.
void map_helper(Function& helper, size_t number, SpaceMapper& mapper) {
  Function& mapped = *Function::Create(
      cast<FunctionType>(mapper.remapType(helper.getFunctionType())), GlobalValue::InternalLinkage,
      helper_name(helper.getName(), number), helper.getParent());
  mapper.values[&helper] = &mapped;
  for (auto [argument, parameter] : zip(helper.args(), mapped.args())) {
    parameter.setName(argument.getName());
    mapper.values[&argument] = &parameter;
  }
  copy_body(helper, mapped, mapper);
  describe_helper(mapped);
}

} // namespace

Function& make_entry(Function& kernel) {
  Module& module = *kernel.getParent();
  SpaceMapper mapper(ptx_space);
  const SmallVector<GlobalVariable*> originals = map_globals(module, mapper);
  const std::vector<Function*> functions = reachable_definitions(kernel);
  for (const auto [number, helper] : enumerate(drop_end(functions)))
    map_helper(*helper, number, mapper);
  Function& entry = *declare_entry(kernel, mapper);
  map_arguments(kernel, entry, mapper);
  copy_body(kernel, entry, mapper);
  set_attributes(kernel, entry, mapper);

  mapper.values.clear();
  entry.takeName(&kernel);
  for (Function* function : reverse(functions))
    function->eraseFromParent();
  for (GlobalVariable* original : originals)
    original->dropAllReferences();
  for (GlobalVariable* original : originals) {
    original->removeDeadConstantUsers();
    original->eraseFromParent();
  }
  return entry;
}

} // namespace weft::compiler::ptx

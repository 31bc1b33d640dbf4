#include "compiler/common/helpers.hpp"

#include "compiler/common/address_spaces.hpp"
#include "compiler/common/call_graph.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr size_t most_copies = 4;

/// The type that an argument has before any cast to the generic address space.
Type* specific_type(Value* argument) {
  if (!argument->getType()->isPointerTy() ||
      argument->getType()->getPointerAddressSpace() != generic_space)
    return argument->getType();
  SmallVector<const Value*> objects;
  getUnderlyingObjects(argument, objects, nullptr, 0);
  erase_if(objects, IsaPred<ConstantPointerNull, UndefValue>);
  const auto types = map_to_vector(objects, std::mem_fn(&Value::getType));
  return !types.empty() && all_equal(types) ? types.front() : argument->getType();
}

struct Copy {
  FunctionType* type;
  SmallVector<CallInst*> calls;
};

SmallVector<Copy> sort_calls(Function& helper) {
  SmallVector<Copy> copies;
  for (User* user : helper.users()) {
    auto* const call = cast<CallInst>(user);
    FunctionType* type =
        FunctionType::get(call->getType(), map_to_vector(call->args(), specific_type), false);
    const auto has_type = [&](const Copy& copy) { return copy.type == type; };
    if (copies.size() >= most_copies && none_of(copies, has_type))
      type = helper.getFunctionType();
    auto* const copy = find_if(copies, has_type);
    (copy == copies.end() ? copies.emplace_back(type) : *copy).calls.push_back(call);
  }
  return copies;
}

Constant* common_constant(const Copy& copy, unsigned index) {
  auto* const first = dyn_cast<Constant>(copy.calls.front()->getArgOperand(index));
  // The address of a local variable is only known to the kernel.
  const auto* variable = first ? dyn_cast<GlobalVariable>(getUnderlyingObject(first)) : nullptr;
  const bool may_move = isa_and_nonnull<ConstantData>(first) ||
                        (variable && variable->getAddressSpace() == constant_space);
  return may_move && all_of(copy.calls,
                            [&](CallInst* call) { return call->getArgOperand(index) == first; })
             ? first
             : nullptr;
}

void make_copy(Function& helper, const Copy& copy) {
  Function* const function =
      Function::Create(copy.type, Function::InternalLinkage, helper.getName(), helper.getParent());
  IRBuilder<> builder(BasicBlock::Create(helper.getContext(), "casts", function));
  ValueToValueMapTy values;
  for (auto [old, parameter] : zip_equal(helper.args(), function->args())) {
    Value* const constant = common_constant(copy, old.getArgNo());
    values[&old] = constant ? constant : builder.CreateAddrSpaceCast(&parameter, old.getType());
  }
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(function, &helper, values, CloneFunctionChangeType::LocalChangesOnly, returns);
  function->setDSOLocal(true);
  BasicBlock& casts = function->front();
  BasicBlock& body = *casts.getNextNode();
  body.splice(body.getFirstNonPHIOrDbgOrAlloca(), &casts);
  casts.eraseFromParent();
  infer_address_spaces(*function);

  for (CallInst* call : copy.calls) {
    builder.SetInsertPoint(call);
    for (auto [argument, type] : zip_equal(call->args(), copy.type->params()))
      argument.set(builder.CreateAddrSpaceCast(argument, type));
    call->setCalledFunction(function);
  }
}

} // namespace

void make_plain(Function& function) {
  IRBuilder<> builder(&*function.front().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  for (Argument& parameter : function.args()) {
    Type* const type = parameter.getParamByValType();
    if (!type)
      continue;
    const Align alignment = parameter.getParamAlign().valueOrOne();
    auto* const copy = new AllocaInst(type, 0, "copy", function.front().begin());
    copy->setAlignment(std::max(copy->getAlign(), alignment));
    parameter.replaceAllUsesWith(builder.CreateAddrSpaceCast(copy, parameter.getType()));
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, alignment,
                         function.getDataLayout().getTypeAllocSize(type));
  }
  function.setAttributes({});
  function.setDoesNotThrow();
  function.addFnAttr(Attribute::NoInline);
  function.setCallingConv(CallingConv::C);
  for (User* user : function.users())
    if (auto* call = dyn_cast<CallInst>(user)) {
      call->setAttributes({});
      call->setCallingConv(CallingConv::C);
      call->setTailCall(false);
    }
}

void specialise_helpers(Function& kernel) {
  std::vector<Function*> helpers = reachable_helpers(kernel);
  for (Function* helper : helpers)
    make_plain(*helper);
  for (Function* helper : reverse(helpers)) {
    for (const Copy& copy : sort_calls(*helper))
      make_copy(*helper, copy);
    helper->eraseFromParent();
  }
  if (!helpers.empty())
    infer_address_spaces(*kernel.getParent());
}

} // namespace weft::compiler

#include "compiler/check/item_function.hpp"

#include "compiler/check/accesses.hpp"
#include "compiler/check/order_meetings.hpp"
#include "compiler/common/debug_info.hpp"
#include "compiler/target/architecture.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using Space = MemorySpace;

} // namespace

ItemFunction::ItemFunction(LoweredKernel& kernel, const Target& target, CheckCodeInfo& info)
    : info_(info), debugged_(target.debugged), checked_(target.checked),
      first_variable_(first_argument_object + kernel.info.arguments.size()) {
  Function& old = *kernel.function;
  IRBuilder<> builder(old.getContext());
  // The prefix keeps a kernel called memcpy from capturing the calls that LLVM makes.
  function_ =
      Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                       GlobalValue::ExternalLinkage, "kernel_" + kernel.info.name, old.getParent());
  function_->setUWTableKind(UWTableKind::Async);
  function_->setDoesNotThrow();
  function_->addFnAttr("frame-pointer", debugged_ ? "all" : "none");
  function_->setSubprogram(old.getSubprogram());
  function_->splice(function_->begin(), &old);
  info_.lines = {{}};
  lines_[{}] = 0;

  BasicBlock& first = function_->getEntryBlock();
  builder.SetInsertPoint(BasicBlock::Create(old.getContext(), "setup", function_, &first));
  builder.SetInsertPoint(builder.CreateBr(&first));
  for (Instruction& instruction : make_early_inc_range(first)) {
    auto* const variable = dyn_cast<AllocaInst>(&instruction);
    const auto size = variable ? variable->getAllocationSize(old.getDataLayout()) : std::nullopt;
    if (!size)
      continue;
    variable->moveBefore(builder.GetInsertPoint());
    if (is_own(*variable))
      continue;
    // Whether an access is aligned then depends on its offset alone, not on the frame's layout.
    if (variable->getAllocatedType()->isAggregateType())
      variable->setAlignment(std::max(variable->getAlign(), Align(max_alignment)));
    add_variable(variable, {.name = source_name(*variable), .size = *size});
  }
  group_ = builder.CreateLoad(builder.getPtrTy(), in_item(builder, offsetof(CheckItem, group)));
  bind_globals(builder);
  bind_arguments(builder, kernel);
  old.eraseFromParent();
  kernel.function = function_;
}

void ItemFunction::add_variable(Value* address, CheckVariable variable) {
  objects_[address] = first_variable_ + variables_.size();
  variables_.push_back(address);
  info_.variables.push_back(std::move(variable));
}

void ItemFunction::bind_globals(IRBuilder<>& builder) {
  Module& module = *function_->getParent();
  Value* const locals = builder.CreateLoad(builder.getPtrTy(local_space),
                                           in_group(builder, offsetof(CheckGroup, locals)));
  for (GlobalVariable& global : make_early_inc_range(module.globals())) {
    if (global.getName().starts_with("llvm."))
      continue;
    CheckVariable variable{.space = Space::constant,
                           .name = source_name(global),
                           .size = module.getDataLayout().getTypeAllocSize(global.getValueType())};
    global.setAlignment(std::max(global.getAlign().valueOrOne(), Align(max_alignment)));
    global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    Value* address = &global;
    if (global.getAddressSpace() == local_space) {
      variable.space = Space::local;
      variable.local_offset = info_.local_bytes;
      info_.local_bytes += round_up(variable.size + 1, max_alignment);
    }
    // Under a debugger one group runs at a time, so its variables stay where DWARF says they are.
    if (variable.space == Space::local && !debugged_) {
      address = builder.Insert(GetElementPtrInst::Create(builder.getInt8Ty(), locals,
                                                         builder.getInt64(variable.local_offset)));
      convertUsersOfConstantsToInstructions(&global);
      global.replaceUsesWithIf(address, [](Use& use) { return isa<Instruction>(use.getUser()); });
    }
    add_variable(address, std::move(variable));
  }
}

void ItemFunction::bind_arguments(IRBuilder<>& builder, LoweredKernel& kernel) {
  Value* const block =
      builder.CreateLoad(builder.getPtrTy(), in_group(builder, offsetof(CheckGroup, arguments)));
  for (auto [parameter, argument] : zip(kernel.function->args(), kernel.info.arguments)) {
    Value* value = builder.Insert(
        GetElementPtrInst::Create(builder.getInt8Ty(), block, builder.getInt64(argument.offset)));
    // The device has put the address of a local argument in the place of its offset.
    if (!parameter.hasByValAttr())
      value = builder.CreateAlignedLoad(parameter.getType(), value, Align(1));
    if (value->getType()->isPointerTy())
      objects_[value] = first_argument_object + parameter.getArgNo();
    // A debugger finds a struct only if it lies in the frame.
    if (parameter.hasByValAttr() && argument.kind == ArgumentInfo::Kind::value && debugged_) {
      AllocaInst* const copy = builder.CreateAlloca(parameter.getParamByValType());
      copy->setAlignment(Align(max_alignment));
      builder.CreateMemCpy(copy, Align(1), value, Align(1), argument.size);
      add_variable(value = copy, {.name = argument.name, .size = argument.size});
    }
    parameter.replaceAllUsesWith(value);
  }
}

void ItemFunction::finish() {
  IRBuilder<> builder(end_of_setup());
  Value* const table = builder.CreateAlloca(ArrayType::get(builder.getPtrTy(), variables_.size()));
  for (const auto [index, address] : enumerate(variables_))
    builder.CreateStore(address, builder.CreateConstGEP1_64(builder.getPtrTy(), table, index));
  builder.CreateStore(table, in_item(builder, offsetof(CheckItem, variables)));
}

std::vector<Instruction*> ItemFunction::body() const {
  std::vector<Instruction*> result;
  const std::vector<BasicBlock*> blocks = blocks_in_order(*function_);
  for (BasicBlock* block : drop_begin(blocks))
    append_range(result, make_pointer_range(*block));
  return result;
}

const CheckVariable* ItemFunction::variable(uint32_t object) const {
  return object >= first_variable_ ? &info_.variables[object - first_variable_] : nullptr;
}

Value* ItemFunction::add_site(CheckSite site, const Instruction& instruction) {
  const auto [entry, is_new] = lines_.emplace(source_line(instruction), info_.lines.size());
  if (is_new)
    info_.lines.push_back(entry->first);
  site.line = entry->second;
  info_.sites.push_back(site);
  return ConstantInt::get(Type::getInt32Ty(function_->getContext()), info_.sites.size() - 1);
}

Value* ItemFunction::in_item(IRBuilder<>& builder, size_t offset) const {
  return builder.CreatePtrAdd(function_->getArg(0), builder.getInt64(offset));
}

Value* ItemFunction::in_group(IRBuilder<>& builder, size_t offset) const {
  return builder.CreatePtrAdd(group_, builder.getInt64(offset));
}

CallInst* ItemFunction::call_hook(IRBuilder<>& builder, size_t offset, Type* result,
                                  ArrayRef<Value*> arguments) const {
  SmallVector<Value*> all{function_->getArg(0)};
  all.append(arguments.begin(), arguments.end());
  const auto types = map_to_vector(all, [](const Value* value) { return value->getType(); });
  Value* const hook = builder.CreateLoad(builder.getPtrTy(),
                                         in_group(builder, offsetof(CheckGroup, hooks) + offset));
  return builder.CreateCall(FunctionType::get(result, types, false), hook, all);
}

void ItemFunction::stop_if_asked(CallInst& hook_call) const {
  if (!debugged_ || !checked_)
    return;
  IRBuilder<> builder(hook_call.getNextNode());
  builder.SetCurrentDebugLocation(hook_call.getDebugLoc());
  Value* const flag = in_item(builder, offsetof(CheckItem, stop));
  enter_branch(builder, builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag)));
  const auto [text, constraints] = cpu_architecture.debugger_stop;
  builder.CreateCall(
      InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), text, constraints, true));
  builder.CreateStore(builder.getInt8(0), flag);
}

} // namespace weft::compiler::check

#include "compiler/ptx/grid_header.hpp"
#include "compiler/ptx/local_variable.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <map>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// Whether a local address is ever used as a value, and not only to reach memory.
bool looks_at_addresses(const Function& function) {
  const auto is_local = [](const Value* value) {
    return value->getType()->isPtrOrPtrVectorTy() &&
           value->getType()->getPointerAddressSpace() == local_space;
  };
  return any_of(instructions(function), [&](const Instruction& user) {
    if (isa<StoreInst>(user))
      return is_local(user.getOperand(0));
    return isa<ICmpInst, PtrToIntInst, InsertValueInst, InsertElementInst>(user) &&
           any_of(user.operand_values(), is_local);
  });
}

} // namespace

uint32_t lay_out_shared_memory(Function& entry) {
  Module& module = *entry.getParent();
  const DataLayout& layout = module.getDataLayout();
  SmallVector<GlobalVariable*> variables = local_variables(module);
  if (variables.empty())
    return 0;
  expose_uses(variables);
  // The strictest alignment first leaves the least padding. Arguments come last.
  std::multimap<uint64_t, GlobalVariable*, std::greater<>> ranked;
  for (GlobalVariable* variable : variables)
    ranked.emplace(local_argument(*variable) ? 0 : variable->getPointerAlignment(layout).value(),
                   variable);

  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  auto* shared = new GlobalVariable(module, ArrayType::get(builder.getInt8Ty(), 0), false,
                                    GlobalValue::ExternalLinkage, nullptr, "$shared", nullptr,
                                    GlobalValue::NotThreadLocal, local_space);
  shared->setAlignment(Align(std::max(max_alignment, ranked.begin()->first)));

  uint64_t used = any_of(module, looks_at_addresses) ? 1 : 0;
  for (const auto& [alignment, variable] : ranked) {
    Value* offset = nullptr;
    if (const std::optional<LocalArgument> argument = local_argument(*variable)) {
      Value* stride =
          read_header(builder, builder.getInt32Ty(), offsetof(GridHeader, local_arguments));
      Value* start = builder.CreateAdd(builder.CreateMul(stride, builder.getInt32(argument->group)),
                                       builder.getInt32(round_up(used, max_alignment)));
      offset = builder.CreateAdd(entry.getArg(argument->parameter),
                                 builder.CreateZExt(start, builder.getInt64Ty()));
    } else {
      used = round_up(used, alignment);
      offset = builder.getInt64(used);
      used += layout.getTypeAllocSize(variable->getValueType());
    }
    variable->replaceAllUsesWith(builder.CreatePtrAdd(shared, offset));
    variable->eraseFromParent();
  }
  return std::min<uint64_t>(round_up(used, max_alignment), INT32_MAX);
}

} // namespace weft::compiler::ptx

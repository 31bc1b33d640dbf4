#include "compiler/common/lowered_kernel.hpp"
#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/passes.hpp"
#include "compiler/ptx/positions.hpp"
#include "compiler/ptx/space_mapper.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

/// With more for each thread, a multiprocessor would hold too few of them.
constexpr uint64_t most_bytes = 1024;
constexpr uint64_t bank_bytes = 4;

bool asks_for_space(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && (call->isInlineAsm() ||
                  (isa<IntrinsicInst>(call) &&
                   call->getCalledFunction()->getName().starts_with("llvm.nvvm.isspacep")));
}

/// LLVM has found which pointers are private, and they are not to stay so.
void forget_private_space(Function& entry) {
  SpaceMapper mapper(
      [](unsigned space) { return space == NVPTXAS::ADDRESS_SPACE_LOCAL ? flat_space : space; });
  for (Instruction& instruction : instructions(entry))
    RemapInstruction(&instruction, mapper.values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges,
                     &mapper, &mapper);
  simplify_casts(entry);
}

Value* thread_in_block(IRBuilder<>& builder) {
  Value* index = thread_id(builder, 2);
  for (const unsigned axis : {1, 0})
    index = builder.CreateAdd(builder.CreateMul(index, block_size(builder, axis)),
                              thread_id(builder, axis));
  return index;
}

} // namespace

bool share_arrays(Function& entry, uint32_t threads) {
  SmallVector<std::pair<AllocaInst*, uint64_t>> arrays;
  SmallVector<Instruction*> lifetimes;
  uint64_t bytes = 0;
  Align alignment(bank_bytes);
  for (Instruction& instruction : instructions(entry)) {
    if (asks_for_space(instruction))
      return false;
    if (instruction.isLifetimeStartOrEnd())
      lifetimes.push_back(&instruction);
    if (auto* array = dyn_cast<AllocaInst>(&instruction)) {
      alignment = std::max(alignment, array->getAlign());
      arrays.emplace_back(array, alignTo(bytes, array->getAlign()));
      bytes = arrays.back().second + array->getAllocationSize(entry.getDataLayout())
                                         .value_or(TypeSize::getFixed(most_bytes + 1));
    }
  }
  if (arrays.empty() || bytes > most_bytes)
    return false;

  const uint64_t stride = (divideCeil(bytes, alignment.value()) | 1) * alignment.value();
  auto* const shared = new GlobalVariable(
      *entry.getParent(), ArrayType::get(Type::getInt8Ty(entry.getContext()), threads * stride),
      false, GlobalValue::ExternalLinkage, nullptr, "$private", nullptr,
      GlobalValue::NotThreadLocal, local_space);
  shared->setAlignment(alignment);
  for (Instruction* marker : lifetimes)
    marker->eraseFromParent();
  forget_private_space(entry);
  for (const auto& [array, offset] : arrays) {
    IRBuilder<> builder(array);
    Value* const start = builder.CreateMul(thread_in_block(builder), builder.getInt32(stride));
    Value* const address =
        builder.CreateInBoundsPtrAdd(shared, builder.CreateAdd(start, builder.getInt32(offset)));
    array->replaceAllUsesWith(builder.CreateAddrSpaceCast(address, array->getType()));
    array->eraseFromParent();
  }
  return true;
}

} // namespace weft::compiler::ptx

#include "compiler/common/alias_scopes.hpp"
#include "compiler/common/function_passes.hpp"
#include "compiler/cpu/ir/item.hpp"
#include "compiler/cpu/ir/loop_tools.hpp"
#include "compiler/cpu/scalar/scalar_passes.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr size_t most_accesses = 64;

/// Null if the loop touches memory in any other way, or too often to be worth comparing.
std::optional<SmallVector<Instruction*>> plain_accesses(const Loop& loop) {
  SmallVector<Instruction*> accesses;
  for (BasicBlock* block : loop.blocks())
    for (Instruction& instruction : *block) {
      if (!instruction.mayReadOrWriteMemory() || special_call(instruction) == Special::claim)
        continue;
      if (!isa<LoadInst, StoreInst>(instruction) || differs_by_nature(instruction) ||
          accesses.size() == most_accesses)
        return std::nullopt;
      accesses.push_back(&instruction);
    }
  return accesses;
}

struct Candidate {
  StoreInst* store;
  Instruction* way_in; ///< The end of the preheader
  BasicBlock* exit;
};

void sink(const Candidate& candidate) {
  StoreInst& store = *candidate.store;
  Type* const type = store.getValueOperand()->getType();
  IRBuilder<> builder(&store.getFunction()->front().front());
  Value *last = builder.CreateAlloca(type), *any = builder.CreateAlloca(builder.getInt1Ty());
  builder.SetInsertPoint(candidate.way_in);
  builder.CreateStore(Constant::getNullValue(type), last);
  builder.CreateStore(builder.getFalse(), any);
  builder.SetInsertPoint(&store);
  builder.CreateStore(store.getValueOperand(), last);
  builder.CreateStore(builder.getTrue(), any);

  builder.SetInsertPoint(candidate.exit->getFirstInsertionPt());
  store.setOperand(0, builder.CreateLoad(type, last));
  Value* const was_stored = builder.CreateLoad(builder.getInt1Ty(), any);
  store.moveBefore(
      SplitBlockAndInsertIfThen(was_stored, builder.GetInsertPoint(), false)->getIterator());
}

} // namespace

bool sink_repeated_stores(Function& function) {
  const LoopTools tools(function);
  SmallVector<Candidate> candidates;
  for (const Loop* loop : tools.loops()) {
    const auto accesses =
        loop->isInnermost() && loop->isLoopSimplifyForm() && loop->getUniqueExitBlock()
            ? plain_accesses(*loop)
            : std::nullopt;
    for (Instruction* access : accesses.value_or(SmallVector<Instruction*>())) {
      auto* const store = dyn_cast<StoreInst>(access);
      const auto overlaps = [&](const Instruction* other) {
        return other != store && !other->hasMetadata(LLVMContext::MD_invariant_load) &&
               may_alias(*store, *other);
      };
      if (store && loop->isLoopInvariant(store->getPointerOperand()) &&
          none_of(*accesses, overlaps))
        candidates.push_back(
            {store, loop->getLoopPreheader()->getTerminator(), loop->getUniqueExitBlock()});
    }
  }
  for (const Candidate& candidate : candidates)
    sink(candidate);
  if (!candidates.empty())
    promote_variables(function);
  return !candidates.empty();
}

} // namespace weft::compiler::cpu

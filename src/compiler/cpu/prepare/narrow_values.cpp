#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/common/pipeline.hpp"

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

constexpr unsigned word_bits = 32;

bool is_long_phi(const Instruction& instruction) {
  return isa<PHINode>(instruction) && instruction.getType()->isIntegerTy(2 * word_bits);
}

/// Whether the low bits of the result need only the low bits of the operands.
bool carries_upwards(const Instruction& instruction) {
  return isa<PHINode, SelectInst>(instruction) || instruction.isBitwiseLogicOp() ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      instruction.getOpcode());
}

} // namespace

void narrow_values(Function& region) {
  if (none_of(instructions(region), is_long_phi))
    return;
  DominatorTree dominators(region);
  AssumptionCache assumptions(region);
  DemandedBits demanded(region, assumptions, dominators);
  SmallSetVector<Instruction*, 16> chosen;
  for (Instruction& instruction : instructions(region))
    if (instruction.getType()->isIntegerTy(2 * word_bits) &&
        demanded.getDemandedBits(&instruction).getActiveBits() <= word_bits &&
        carries_upwards(instruction))
      chosen.insert(&instruction);
  if (none_of(make_pointee_range(chosen), is_long_phi))
    return;

  // A flag that was true of all 64 bits may not be of what they become.
  SmallVector<Instruction*> pending(chosen.begin(), chosen.end());
  for (SmallPtrSet<Instruction*, 16> seen; !pending.empty();) {
    Instruction* const each = pending.pop_back_val();
    if (!each->getType()->isIntOrIntVectorTy() || !seen.insert(each).second)
      continue;
    each->dropPoisonGeneratingAnnotations();
    if (!demanded.getDemandedBits(each).isAllOnes())
      for (User* user : each->users())
        pending.push_back(cast<Instruction>(user));
  }

  Type* const word = Type::getIntNTy(region.getContext(), word_bits);
  DenseMap<Value*, Instruction*> narrow;
  for (Instruction* wide : chosen) {
    narrow[wide] = IRBuilder<>(wide).Insert(wide->clone());
    narrow[wide]->mutateType(word);
  }
  for (Instruction* wide : chosen) {
    auto* const phi = dyn_cast<PHINode>(narrow[wide]);
    SmallDenseMap<BasicBlock*, Value*> from_blocks; // A phi gets one value from a block.
    for (Use& operand : narrow[wide]->operands()) {
      if (operand->getType() != wide->getType())
        continue;
      BasicBlock* const source = phi ? phi->getIncomingBlock(operand) : nullptr;
      IRBuilder<> builder(phi ? source->getTerminator() : narrow[wide]);
      Value* const low =
          narrow.contains(operand) ? narrow[operand] : builder.CreateTrunc(operand, word);
      operand.set(phi ? from_blocks.try_emplace(source, low).first->second : low);
    }
  }
  for (Instruction* wide : chosen) {
    IRBuilder<> builder(&**wide->getInsertionPointAfterDef());
    wide->replaceAllUsesWith(builder.CreateZExt(narrow[wide], wide->getType()));
    wide->eraseFromParent();
  }
  run_function_passes(region, "instsimplify,adce");
}

} // namespace weft::compiler::cpu

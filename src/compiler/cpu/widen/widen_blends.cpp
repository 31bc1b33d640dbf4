#include "compiler/cpu/widen/widen.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

using Web = SmallSetVector<Instruction*, 16>;

bool is_blend(const Value* value) {
  return isa<SelectInst>(value) && cast<User>(value)->getOperand(0)->getType()->isVectorTy();
}

/// The instructions of one type around a phi whose low bits need no others, as far as the exits.
Web web_of(PHINode& start, const Loop& loop) {
  Web web;
  web.insert(&start);
  SmallVector<BasicBlock*> exits;
  loop.getExitBlocks(exits);
  const auto visit = [&](Value* value) {
    auto* const instruction = dyn_cast<Instruction>(value);
    if (instruction && value->getType() == start.getType() &&
        (loop.contains(instruction)
             ? isa<PHINode, SelectInst>(value) || instruction->getOpcode() == Instruction::Add
             : isa<PHINode>(value) && is_contained(exits, instruction->getParent())))
      web.insert(instruction);
  };
  for (size_t next = 0; next < web.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
    for_each(web[next]->operand_values(), visit);
    for_each(web[next]->users(), visit);
  }
  return web;
}

/// Each blend no longer needs its mask packed, but what comes and goes in each trip is converted.
bool is_worth_widening(const Web& web, const Loop& loop) {
  const auto is_outsider = [&](Value* value) {
    auto* const instruction = dyn_cast<Instruction>(value);
    return instruction && loop.contains(instruction) && !web.contains(instruction);
  };
  ptrdiff_t gain = 0;
  for (Instruction* member : web) {
    gain += is_blend(member) - count_if(member->users(), is_outsider);
    gain -= count_if(member->operand_values(), [&](Value* operand) {
      return operand->getType() == member->getType() && is_outsider(operand) &&
             !getSplatValue(operand);
    });
  }
  return gain > 0;
}

void widen(const Web& web, VectorType* wide) {
  Type* const narrow = web[0]->getType();
  const auto place_of = [](const Use& use) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    return phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
  };
  SmallVector<Use*> inputs, outputs;
  for (Instruction* member : web) {
    for (Use& use : member->operands())
      if (use->getType() == narrow && !web.contains(dyn_cast<Instruction>(use)))
        inputs.push_back(&use);
    for (Use& use : member->uses())
      if (!web.contains(cast<Instruction>(use.getUser())))
        outputs.push_back(&use);
  }
  for (Instruction* member : web) {
    member->mutateType(wide);
    member->dropPoisonGeneratingFlags();
  }
  // A phi must get one value from a block, however many edges come from there.
  DenseMap<std::pair<Value*, Instruction*>, Value*> converted;
  const auto convert = [&](Use& use, function_ref<Value*(IRBuilder<>&)> emit) {
    IRBuilder<> builder(place_of(use));
    Value*& known = converted[{use, place_of(use)}];
    use.set(known = known ? known : emit(builder));
  };
  for (Use* use : inputs)
    convert(*use, [&](IRBuilder<>& builder) {
      // Two copies of the number side by side take one instruction, like one.
      Value* const shared = getSplatValue(*use);
      const unsigned copies = wide->getScalarSizeInBits() / narrow->getScalarSizeInBits();
      return shared ? builder.CreateBitCast(
                          builder.CreateVectorSplat(wide->getElementCount() * copies, shared), wide)
                    : builder.CreateZExt(*use, wide);
    });
  for (Use* use : outputs)
    convert(*use, [&](IRBuilder<>& builder) { return builder.CreateTrunc(*use, narrow); });
}

} // namespace

void widen_blends(Function& function, const CpuProfile& profile) {
  const LoopInfo loops{DominatorTree(function)};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    DenseSet<const Value*> seen;
    for (PHINode& phi : loop->getHeader()->phis()) {
      auto* const type = dyn_cast<FixedVectorType>(phi.getType());
      if (!loop->isInnermost() || !type || !type->isIntOrIntVectorTy(32) ||
          type->getNumElements() * sizeof(uint64_t) != profile.register_bytes ||
          seen.contains(&phi))
        continue;
      const Web web = web_of(phi, *loop);
      seen.insert_range(web);
      if (is_worth_widening(web, *loop))
        widen(web, VectorType::getExtendedElementVectorType(type));
    }
  }
}

} // namespace weft::compiler::cpu

#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/forms/passes.hpp"
#include "compiler/ptx/loop_analyses.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft::compiler::ptx {

using namespace llvm;
using namespace PatternMatch;

namespace {

constexpr unsigned trips_at_once = 8;
/// In a longer body, the tests take too small a share.
constexpr size_t longest_body = 40;

/// One of the conditions on which a trip stays in the loop.
struct Test {
  Value* condition;
  bool wanted;
  /// It compares a counter that rises by 1 with a limit, so one trip can make it for all.
  bool counts;
};

struct StraightLoop {
  BasicBlock *preheader, *header, *latch;
  SmallVector<Instruction*> body{};
  SmallVector<Test> tests{};
};

bool counts_up(Value* condition, bool wanted, const Loop& loop, ScalarEvolution& evolution) {
  const auto* test = dyn_cast<ICmpInst>(condition);
  if (!test || !test->getOperand(0)->getType()->isIntegerTy() ||
      test->getOperand(0)->getType()->getIntegerBitWidth() < 8)
    return false;
  const auto* counter = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(0)));
  return counter && counter->getLoop() == &loop && counter->getStepRecurrence(evolution)->isOne() &&
         loop.isLoopInvariant(test->getOperand(1)) &&
         is_contained({CmpInst::ICMP_SLT, CmpInst::ICMP_ULT, CmpInst::ICMP_NE},
                      wanted ? test->getPredicate() : test->getInversePredicate());
}

void add_tests(Value* condition, bool wanted, const Loop& loop, ScalarEvolution& evolution,
               SmallVector<Test>& tests) {
  Value *first = nullptr, *second = nullptr;
  if (!loop.isLoopInvariant(condition) &&
      (wanted ? match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))
              : match(condition, m_LogicalOr(m_Value(first), m_Value(second))))) {
    add_tests(first, wanted, loop, evolution, tests);
    add_tests(second, wanted, loop, evolution, tests);
  } else {
    tests.push_back({condition, wanted, counts_up(condition, wanted, loop, evolution)});
  }
}

std::optional<StraightLoop> as_straight(const Loop& loop, ScalarEvolution& evolution) {
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() ||
      evolution.hasLoopInvariantBackedgeTakenCount(&loop))
    return std::nullopt;
  StraightLoop straight{loop.getLoopPreheader(), loop.getHeader(), loop.getLoopLatch()};
  BasicBlock* block = straight.header;
  do {
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    const auto stays = [&](const BasicBlock* next) { return loop.contains(next); };
    if (!branch || count_if(successors(block), stays) != 1)
      return std::nullopt;
    for (Instruction& instruction : drop_end(*block)) {
      if (isa<PHINode>(instruction) && block == straight.header)
        continue;
      if (instruction.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&instruction) ||
          straight.body.size() == longest_body)
        return std::nullopt;
      straight.body.push_back(&instruction);
    }
    if (branch->isConditional())
      add_tests(branch->getCondition(), stays(branch->getSuccessor(0)), loop, evolution,
                straight.tests);
    block = *find_if(successors(block), stays);
  } while (block != straight.header);
  return straight;
}

/// Runs one trip on the values in `state`, and leaves the next trip's there. What follows a failed
/// test may be poison, which a logical `and` keeps out of the result.
Value* emit_trip(IRBuilder<>& builder, const StraightLoop& loop, SmallVector<Value*>& state,
                 Value* all_stay, bool is_first) {
  ValueToValueMapTy copies;
  for (auto [phi, value] : zip(loop.header->phis(), state))
    copies[&phi] = value;
  const auto copy_of = [&](Value* value) { return copies.count(value) ? &*copies[value] : value; };
  for (Instruction* original : loop.body) {
    Instruction* const copy = builder.Insert(original->clone());
    copy->dropUBImplyingAttrsAndMetadata();
    for (Use& operand : copy->operands())
      operand = copy_of(operand);
    copies[original] = copy;
  }
  for (const auto& [condition, wanted, counts] : loop.tests) {
    if (counts && !is_first)
      continue;
    Value* const holds = copy_of(condition);
    all_stay = builder.CreateLogicalAnd(all_stay, wanted ? holds : builder.CreateNot(holds));
    if (counts) {
      const auto* test = cast<ICmpInst>(condition);
      Value* const left = builder.CreateSub(test->getOperand(1), copy_of(test->getOperand(0)));
      all_stay = builder.CreateLogicalAnd(
          all_stay, builder.CreateICmpUGE(left, ConstantInt::get(left->getType(), trips_at_once)));
    }
  }
  for (auto [phi, value] : zip(loop.header->phis(), state))
    value = copy_of(phi.getIncomingValueForBlock(loop.latch));
  return all_stay;
}

void add_fast_copy(const StraightLoop& loop) {
  BasicBlock* const fast = BasicBlock::Create(loop.header->getContext(), "deferred",
                                              loop.header->getParent(), loop.header);
  IRBuilder<> builder(fast);
  SmallVector<Value*> state;
  for (PHINode& phi : loop.header->phis()) {
    PHINode* const start = builder.CreatePHI(phi.getType(), 2);
    start->addIncoming(phi.getIncomingValueForBlock(loop.preheader), loop.preheader);
    phi.setIncomingValueForBlock(loop.preheader, start);
    phi.replaceIncomingBlockWith(loop.preheader, fast);
    state.push_back(start);
  }
  Value* all_stay = builder.getTrue();
  for (unsigned trip = 0; trip < trips_at_once; ++trip)
    all_stay = emit_trip(builder, loop, state, all_stay, trip == 0);
  for (auto [start, value] : zip(fast->phis(), state))
    start.addIncoming(value, fast);
  builder.CreateCondBr(builder.CreateFreeze(all_stay), fast, loop.header);
  loop.preheader->getTerminator()->replaceSuccessorWith(loop.header, fast);
}

} // namespace

bool defer_exits(Function& entry) {
  run_function_passes(entry, "simplifycfg<bonus-inst-threshold=4>,loop-simplify", nullptr);
  SmallVector<StraightLoop, 2> found;
  {
    LoopAnalyses analyses(entry);
    for (const Loop* loop : analyses.loops.getLoopsInPreorder())
      if (std::optional<StraightLoop> straight = as_straight(*loop, analyses.evolution))
        found.push_back(std::move(*straight));
  }
  for_each(found, add_fast_copy);
  return !found.empty();
}

} // namespace weft::compiler::ptx

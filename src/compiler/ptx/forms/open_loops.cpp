// The two ways to unroll a loop that computes until a condition holds.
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
  /// If a counter nears a limit by 1 in each trip, the lower and the higher of the two. One trip
  /// can then make the test for all.
  Value *low = nullptr, *high = nullptr;

  bool counts() const { return low != nullptr; }
};

struct Exit {
  BasicBlock* from;
  BasicBlock* to;
  SmallVector<Test, 2> tests{};
};

struct StraightLoop {
  BasicBlock* preheader;
  BasicBlock* header;
  BasicBlock* latch;
  SmallVector<Instruction*> body{};
  SmallVector<Exit, 2> exits{}; ///< In the order in which a trip meets them
};

Test as_test(Value* condition, bool wanted, const Loop& loop, ScalarEvolution& evolution) {
  const Test plain{condition, wanted};
  const auto* test = dyn_cast<ICmpInst>(condition);
  if (!test || !test->getOperand(0)->getType()->isIntegerTy() ||
      test->getOperand(0)->getType()->getIntegerBitWidth() < 8)
    return plain;
  Value *counter = test->getOperand(0), *limit = test->getOperand(1);
  CmpInst::Predicate stays = wanted ? test->getPredicate() : test->getInversePredicate();
  if (loop.isLoopInvariant(counter)) {
    std::swap(counter, limit);
    stays = CmpInst::getSwappedPredicate(stays);
  }
  const auto* values = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(counter));
  if (!values || values->getLoop() != &loop || !loop.isLoopInvariant(limit))
    return plain;
  const SCEV* const step = values->getStepRecurrence(evolution);
  const bool until_equal = stays == CmpInst::ICMP_NE;
  if (step->isOne() && (until_equal || ICmpInst::isLT(stays) || ICmpInst::isLE(stays)))
    return {condition, wanted, counter, limit};
  if (step->isAllOnesValue() && (until_equal || ICmpInst::isGT(stays) || ICmpInst::isGE(stays)))
    return {condition, wanted, limit, counter};
  return plain;
}

void add_tests(Value* condition, bool wanted, const Loop& loop, ScalarEvolution& evolution,
               SmallVectorImpl<Test>& tests) {
  Value *first = nullptr, *second = nullptr;
  if (!loop.isLoopInvariant(condition) &&
      (wanted ? match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))
              : match(condition, m_LogicalOr(m_Value(first), m_Value(second))))) {
    add_tests(first, wanted, loop, evolution, tests);
    add_tests(second, wanted, loop, evolution, tests);
  } else {
    tests.push_back(as_test(condition, wanted, loop, evolution));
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
    if (branch->isConditional()) {
      Exit& exit = straight.exits.emplace_back(Exit{block, *find_if_not(successors(block), stays)});
      add_tests(branch->getCondition(), stays(branch->getSuccessor(0)), loop, evolution,
                exit.tests);
    }
    block = *find_if(successors(block), stays);
  } while (block != straight.header);
  return straight;
}

/// A copy of a loop that runs `trips_at_once` trips in each of its own, and stands before it.
class FastCopy {
public:
  FastCopy(const StraightLoop& loop, const char* name)
      : loop_(loop), start_(BasicBlock::Create(loop.header->getContext(), name,
                                               loop.header->getParent(), loop.header)),
        builder_(start_) {
    for (PHINode& phi : loop.header->phis()) {
      PHINode* const start = builder_.CreatePHI(phi.getType(), 2);
      start->addIncoming(phi.getIncomingValueForBlock(loop.preheader), loop.preheader);
      phi.setIncomingValueForBlock(loop.preheader, start);
      phi.replaceIncomingBlockWith(loop.preheader, start_);
      state_.push_back(start);
    }
    loop.preheader->getTerminator()->replaceSuccessorWith(loop.header, start_);
  }

  void defer_exits() {
    run_trip();
    Value* all_stay = has_trips_left();
    for (unsigned trip = 0; trip < trips_at_once; ++trip) {
      if (trip > 0)
        run_trip();
      for (const Exit& exit : loop_.exits)
        all_stay = builder_.CreateLogicalAnd(all_stay, stays(exit));
    }
    builder_.CreateCondBr(builder_.CreateFreeze(all_stay), start_, loop_.header);
    pass_state_on();
  }

  void keep_exits() {
    run_trip();
    go_on_if(has_trips_left(), loop_.header);
    for (unsigned trip = 0; trip < trips_at_once; ++trip) {
      if (trip > 0)
        run_trip();
      for (const Exit& exit : loop_.exits) {
        for (PHINode& phi : exit.to->phis())
          phi.addIncoming(copy_of(phi.getIncomingValueForBlock(exit.from)),
                          builder_.GetInsertBlock());
        go_on_if(stays(exit), exit.to);
      }
    }
    builder_.CreateBr(start_);
    pass_state_on();
  }

private:
  Value* copy_of(Value* value) { return copies_.count(value) ? &*copies_[value] : value; }

  /// What follows a failed test may be poison, which a logical `and` keeps out of the conditions.
  void run_trip() {
    for (auto [phi, value] : zip(loop_.header->phis(), state_))
      copies_[&phi] = value;
    for (Instruction* original : loop_.body) {
      Instruction* const copy = builder_.Insert(original->clone());
      copy->dropUBImplyingAttrsAndMetadata();
      for (Use& operand : copy->operands())
        operand = copy_of(operand);
      copies_[original] = copy;
    }
    for (auto [phi, value] : zip(loop_.header->phis(), state_))
      value = copy_of(phi.getIncomingValueForBlock(loop_.latch));
  }

  Value* passes(const Test& test) {
    return test.wanted ? copy_of(test.condition) : builder_.CreateNot(copy_of(test.condition));
  }

  /// Whether the counters allow the last trip, and those after it that make up `trips_at_once`.
  Value* has_trips_left() {
    Value* all = builder_.getTrue();
    for (const Exit& exit : loop_.exits)
      for (const Test& test : make_filter_range(exit.tests, std::mem_fn(&Test::counts))) {
        Value* const left = builder_.CreateSub(copy_of(test.high), copy_of(test.low));
        all = builder_.CreateLogicalAnd(
            builder_.CreateLogicalAnd(all, passes(test)),
            builder_.CreateICmpUGE(left, ConstantInt::get(left->getType(), trips_at_once)));
      }
    return builder_.CreateFreeze(all);
  }

  /// Whether the last trip goes past an exit, if the counters allow it.
  Value* stays(const Exit& exit) {
    Value* all = builder_.getTrue();
    for (const Test& test : exit.tests)
      if (!test.counts())
        all = builder_.CreateLogicalAnd(all, passes(test));
    return all;
  }

  void go_on_if(Value* condition, BasicBlock* otherwise) {
    BasicBlock* const next =
        BasicBlock::Create(start_->getContext(), "trip", start_->getParent(), loop_.header);
    builder_.CreateCondBr(condition, next, otherwise);
    builder_.SetInsertPoint(next);
  }

  void pass_state_on() {
    for (auto [start, value] : zip(start_->phis(), state_))
      start.addIncoming(value, builder_.GetInsertBlock());
  }

  const StraightLoop& loop_;
  BasicBlock* start_;
  IRBuilder<> builder_;
  SmallVector<Value*> state_; ///< What the loop's phis hold in the next trip
  ValueToValueMapTy copies_;  ///< Of the last trip
};

SmallVector<StraightLoop, 2> straight_loops(Function& entry) {
  SmallVector<StraightLoop, 2> found;
  LoopAnalyses analyses(entry);
  for (const Loop* loop : analyses.loops.getLoopsInPreorder())
    if (std::optional<StraightLoop> straight = as_straight(*loop, analyses.evolution))
      found.push_back(std::move(*straight));
  return found;
}

} // namespace

bool defer_exits(Function& entry) {
  run_function_passes(entry, "simplifycfg<bonus-inst-threshold=4>,loop-simplify", nullptr);
  const auto loops = straight_loops(entry);
  for (const StraightLoop& loop : loops)
    FastCopy(loop, "deferred").defer_exits();
  return !loops.empty();
}

void unroll_open_loops(Function& entry) {
  run_function_passes(entry, "loop-simplify,lcssa", nullptr);
  auto loops = straight_loops(entry);
  erase_if(loops, [](const StraightLoop& loop) {
    return none_of(loop.exits,
                   [](const Exit& exit) { return any_of(exit.tests, std::mem_fn(&Test::counts)); });
  });
  for (const StraightLoop& loop : loops)
    FastCopy(loop, "unrolled").keep_exits();
  if (!loops.empty())
    run_function_passes(entry, "early-cse,instcombine<no-verify-fixpoint>,simplifycfg", nullptr);
}

} // namespace weft::compiler::ptx

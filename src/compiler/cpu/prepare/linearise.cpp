#include "compiler/common/structure.hpp"
#include "compiler/cpu/analysis/divergence.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

class Lineariser {
public:
  Lineariser(Function& region, const Layout& layout)
      : divergence_(region, varying_parameters(region, layout)), builder_(region.getContext()) {}

  /// `mask` is null where all lanes run. Returns what running the sequence for no lane would cost.
  unsigned run(const std::vector<Construct>& sequence, Value* mask) {
    unsigned cost = 0;
    for (const Construct& construct : sequence) {
      if (construct.kind == Construct::block) {
        cost += mark(*construct.head, mask);
      } else if (construct.kind == Construct::condition &&
                 divergence_.diverges(construct.head->getTerminator())) {
        cost += mask_condition(construct, mask);
      } else {
        if (construct.kind == Construct::loop &&
            divergence_.diverges(construct.last()->getTerminator()))
          mask_loop(construct, mask);
        else
          run(construct.body, mask);
        cost += worth_skipping;
      }
    }
    return std::min(cost, worth_skipping);
  }

  void finish() {
    for (const auto& [block, mask] : masks_) {
      builder_.SetInsertPoint(block->getFirstInsertionPt());
      call_special(builder_, Special::mask, mask);
    }
  }

private:
  static constexpr unsigned worth_skipping = 12;

  unsigned mark(BasicBlock& block, Value* mask) {
    if (mask)
      masks_.emplace_back(&block, mask);
    unsigned cost = 0;
    for (Instruction& instruction :
         make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
      cost += !instruction.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&instruction)
                  ? 1
                  : worth_skipping;
      if (special_call(instruction) == Special::any) {
        builder_.SetInsertPoint(&instruction);
        instruction.setOperand(0, both(mask, instruction.getOperand(0)));
      }
    }
    return cost;
  }

  /// A select, because the condition may be poison in lanes that are not running.
  Value* both(Value* mask, Value* condition) {
    return mask ? builder_.CreateLogicalAnd(mask, condition, "mask") : condition;
  }

  unsigned mask_condition(const Construct& construct, Value* outer_mask) {
    auto* const branch = cast<BranchInst>(construct.head->getTerminator());
    builder_.SetInsertPoint(branch);
    Value* const mask = both(outer_mask, branch->getCondition());
    const unsigned cost = run(construct.body, mask);

    builder_.SetInsertPoint(construct.last()->getTerminator());
    for (PHINode& phi : construct.after->phis()) {
      Value *inside = phi.getIncomingValueForBlock(construct.last()),
            *outside = phi.getIncomingValueForBlock(construct.head);
      if (!isa<UndefValue>(outside) && inside != outside)
        phi.setIncomingValueForBlock(
            construct.last(),
            isa<UndefValue>(inside) ? outside : builder_.CreateSelect(mask, inside, outside));
    }

    builder_.SetInsertPoint(branch);
    uint64_t taken = 1, skipped = 1;
    extractBranchWeights(*branch, taken, skipped);
    if (cost >= worth_skipping || (cost > 2 && skipped > 100 * taken)) {
      branch->setCondition(call_special(builder_, Special::any, mask));
      // From outside, only the test has to be run.
      return 2;
    }
    construct.after->removePredecessor(construct.head, true);
    builder_.CreateBr(branch->getSuccessor(0));
    branch->eraseFromParent();
    return cost;
  }

  void mask_loop(const Construct& construct, Value* outer_mask) {
    BasicBlock *header = construct.head, *latch = construct.last();
    BasicBlock* const before =
        *find_if(predecessors(header), [&](BasicBlock* block) { return block != latch; });
    const auto carry = [&](Value* initial) {
      PHINode* const phi = PHINode::Create(initial->getType(), 2, "", header->begin());
      phi->addIncoming(initial, before);
      return phi;
    };
    PHINode* const mask = carry(outer_mask ? outer_mask : builder_.getTrue());
    auto* const branch = cast<BranchInst>(latch->getTerminator());
    Value* const all_stay = take_shared_test(*branch);
    run(construct.body, mask);

    builder_.SetInsertPoint(branch);
    // Each lane keeps the values of the round in which it left.
    for (PHINode& result : construct.after->phis()) {
      PHINode* const kept = carry(PoisonValue::get(result.getType()));
      result.setIncomingValue(0, builder_.CreateSelect(mask, result.getIncomingValue(0), kept));
      kept->addIncoming(result.getIncomingValue(0), latch);
    }
    Value* const staying = both(mask, branch->getCondition());
    mask->addIncoming(staying, latch);
    Value* const some_stay = call_special(builder_, Special::any, staying);
    branch->setCondition(all_stay ? builder_.CreateLogicalAnd(some_stay, all_stay) : some_stay);
  }

  /// Takes out of a loop's condition a test that ends it for all lanes at once, such as a limit on
  /// the trips, since that needs no mask. Returns it, or null.
  Value* take_shared_test(BranchInst& branch) {
    using namespace PatternMatch;
    Value *own = nullptr, *shared = nullptr;
    if (match(branch.getCondition(), m_LogicalAnd(m_Value(own), m_Value(shared))) &&
        divergence_.diverges(own) != divergence_.diverges(shared)) {
      if (divergence_.diverges(shared))
        std::swap(own, shared);
      // Either may be poison where the other is false.
      builder_.SetInsertPoint(&branch);
      branch.setCondition(builder_.CreateFreeze(own));
      return builder_.CreateFreeze(shared);
    }
    auto* const reached = dyn_cast<PHINode>(branch.getCondition());
    if (!reached || reached->getParent() != branch.getParent() || !reached->hasOneUse() ||
        reached->getNumIncomingValues() != 2)
      return nullptr;
    for (const unsigned side : {0, 1}) {
      if (!match(reached->getIncomingValue(1 - side), m_Zero()) ||
          divergence_.diverges(reached->getIncomingValue(side)) ||
          reached->getIncomingBlock(side)->getSingleSuccessor() != branch.getParent())
        continue;
      auto* const test = cast<PHINode>(reached->clone());
      test->insertBefore(reached->getIterator());
      test->setIncomingValue(1 - side, PoisonValue::get(test->getType()));
      reached->setIncomingValue(side, builder_.getTrue());
      return test;
    }
    return nullptr;
  }

  Divergence divergence_;
  IRBuilder<> builder_;
  SmallVector<std::pair<BasicBlock*, Value*>> masks_;
};

} // namespace

void linearise(Function& region, const Layout& layout) {
  Lineariser lineariser(region, layout);
  lineariser.run(read_structure(region), nullptr);
  lineariser.finish();
}

} // namespace weft::compiler::cpu

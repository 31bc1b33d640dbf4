#include "compiler/common/structure.hpp"

#include "compiler/common/pipeline.hpp"
#include "compiler/common/uniformity.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace weft::compiler {
namespace {

using namespace llvm;

/// LLVM's mem2reg would carry every variable through every block.
void promote(Instruction& variable) {
  const auto accesses = map_to_vector(variable.users(), CastTo<Instruction>);
  SSAUpdater updater;
  if (!accesses.empty())
    LoadAndStorePromoter(accesses, updater, variable.getName()).run(accesses);
  variable.eraseFromParent();
}

/// Lays the blocks out along the dominator tree, each under a test of its own flag, so that values
/// still dominate their uses. Flags and phis live in variables until the end.
class Structuriser {
public:
  explicit Structuriser(Function& region)
      : region_(region), builder_(region.getContext()), dominators_(region), loops_(dominators_) {}

  void run() {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&region_))
      place_in_tree(*block);
    BasicBlock& first = region_.front();
    variables_ = BasicBlock::Create(region_.getContext(), "entry", &region_, &first);
    builder_.SetInsertPoint(variables_);
    for (BasicBlock& block : region_)
      for (PHINode& phi : block.phis())
        homes_[&phi] = builder_.CreateAlloca(phi.getType());
    if (!region_.getReturnType()->isVoidTy())
      result_ = builder_.CreateAlloca(region_.getReturnType());
    lay_out(first);
    if (result_)
      builder_.CreateRet(builder_.CreateLoad(region_.getReturnType(), result_));
    else
      builder_.CreateRetVoid();
    for (const auto& [phi, value] : replacements_) {
      phi->replaceAllUsesWith(value);
      phi->eraseFromParent();
    }
    for (Instruction& variable : make_early_inc_range(*variables_))
      if (isa<AllocaInst>(variable))
        promote(variable);
  }

private:
  /// Where work-items are heading that have not got there yet; null is the return.
  using Targets = SmallPtrSet<BasicBlock*, 4>;

  void place_in_tree(BasicBlock& block) {
    const DomTreeNode* const dominator = dominators_[&block]->getIDom();
    if (!dominator)
      return;
    const Loop* level = loops_.getLoopFor(&block);
    if (level && level->getHeader() == &block)
      level = level->getParentLoop();
    const Loop* left = nullptr;
    for (const Loop* loop = loops_.getLoopFor(dominator->getBlock()); loop != level;
         loop = loop->getParentLoop())
      left = loop;
    (left ? after_loop_[left->getHeader()] : children_[dominator->getBlock()]).push_back(&block);

    SmallVector<uint32_t> weights;
    if (const BasicBlock* only = block.getSinglePredecessor();
        only && !left && extractBranchWeights(*only->getTerminator(), weights)) {
      const bool is_first = only->getTerminator()->getSuccessor(0) == &block;
      weights_[&block] =
          MDBuilder(block.getContext()).createBranchWeights(weights[!is_first], weights[is_first]);
    }
  }

  AllocaInst* flag(BasicBlock* block) {
    AllocaInst*& home = homes_[block];
    if (!home)
      home = new AllocaInst(builder_.getInt1Ty(), 0, "reached", variables_->begin());
    return home;
  }

  /// Forgetting keeps a value from seeming to be carried round a loop, or to differ between lanes.
  void forget(BasicBlock* target) {
    builder_.CreateStore(builder_.getFalse(), flag(target));
    for (PHINode& phi : target->phis())
      builder_.CreateStore(PoisonValue::get(phi.getType()), homes_[&phi]);
  }

  BasicBlock* add_block(const char* name) {
    return BasicBlock::Create(region_.getContext(), name, &region_);
  }

  Targets lay_out(BasicBlock& block) {
    const bool is_header = loops_.isLoopHeader(&block);
    builder_.CreateBr(&block);
    builder_.SetInsertPoint(block.getFirstNonPHIIt());
    for (PHINode& phi : block.phis())
      replacements_.emplace_back(&phi,
                                 builder_.CreateLoad(phi.getType(), homes_[&phi], phi.getName()));
    if (is_header)
      forget(&block);
    for (BasicBlock* target : concat<BasicBlock*>(children_[&block], after_loop_[&block]))
      forget(target);

    Targets targets = replace_terminator(block);
    lay_out_each(children_.lookup(&block), targets);
    if (is_header) {
      BasicBlock* const after = add_block("loop.end");
      builder_.CreateCondBr(builder_.CreateLoad(builder_.getInt1Ty(), flag(&block)), &block, after);
      builder_.SetInsertPoint(after);
      targets.erase(&block);
      lay_out_each(after_loop_.lookup(&block), targets);
    }
    return targets;
  }

  Targets replace_terminator(BasicBlock& block) {
    Targets targets;
    Instruction* const terminator = block.getTerminator();
    builder_.SetInsertPoint(terminator);
    const auto* branch = dyn_cast<BranchInst>(terminator);
    const bool chooses =
        branch && branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1);
    for (auto [index, target] : enumerate(successors(&block))) {
      Value* const taken = !chooses     ? builder_.getTrue()
                           : index == 0 ? branch->getCondition()
                                        : builder_.CreateNot(branch->getCondition());
      builder_.CreateStore(taken, flag(target));
      // A work-item that goes elsewhere overwrites these on its way to the target, if it gets
      // there.
      for (PHINode& phi : target->phis())
        builder_.CreateStore(phi.getIncomingValueForBlock(&block), homes_[&phi]);
      targets.insert(target);
    }
    if (!branch)
      targets.insert(nullptr);
    if (result_ && isa<ReturnInst>(terminator))
      builder_.CreateStore(terminator->getOperand(0), result_);
    terminator->eraseFromParent();
    builder_.SetInsertPoint(&block);
    return targets;
  }

  void lay_out_each(const SmallVector<BasicBlock*, 2>& blocks, Targets& targets) {
    for (BasicBlock* block : blocks) {
      targets.erase(block);
      if (targets.empty()) {
        targets = lay_out(*block);
        continue;
      }
      BasicBlock *then = add_block("then"), *join = add_block("join");
      builder_.CreateCondBr(builder_.CreateLoad(builder_.getInt1Ty(), flag(block)), then, join,
                            weights_.lookup(block));
      builder_.SetInsertPoint(then);
      targets.insert_range(lay_out(*block));
      builder_.CreateBr(join);
      builder_.SetInsertPoint(join);
    }
  }

  Function& region_;
  IRBuilder<> builder_;
  DominatorTree dominators_;
  LoopInfo loops_;
  BasicBlock* variables_ = nullptr;
  AllocaInst* result_ = nullptr;
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> children_;
  DenseMap<BasicBlock*, SmallVector<BasicBlock*, 2>> after_loop_; ///< By the loop's header
  DenseMap<BasicBlock*, MDNode*> weights_;
  DenseMap<Value*, AllocaInst*> homes_;
  SmallVector<std::pair<PHINode*, Value*>> replacements_;
};

/// Reads constructs from `block` on, until the next step would be to `end`.
std::vector<Construct> read_sequence(BasicBlock* block, BasicBlock* end, bool in_loop) {
  std::vector<Construct> sequence;
  for (bool just_joined = in_loop;;) {
    if (!just_joined && block->hasNPredecessors(2)) {
      std::vector<Construct> body = read_sequence(block, block, true);
      BasicBlock* const after = body.back().head->getTerminator()->getSuccessor(1);
      sequence.push_back({Construct::loop, block, after, std::move(body)});
      block = after;
    }
    sequence.push_back({.kind = Construct::block, .head = block});
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || branch->getSuccessor(0) == end)
      return sequence;
    just_joined = branch->isConditional();
    if (just_joined)
      sequence.push_back({Construct::condition, block, branch->getSuccessor(1),
                          read_sequence(branch->getSuccessor(0), branch->getSuccessor(1), false)});
    block = branch->getSuccessor(just_joined);
  }
}

} // namespace

void structurise(Function& region) {
  run_function_passes(region, "lower-switch");
  close_loops(region);
  Structuriser(region).run();
  for (BasicBlock& block : make_early_inc_range(region))
    MergeBlockIntoPredecessor(&block);
  run_function_passes(region, "instsimplify,lcssa");
}

std::vector<Construct> read_structure(Function& region) {
  return read_sequence(&region.front(), nullptr, false);
}

} // namespace weft::compiler

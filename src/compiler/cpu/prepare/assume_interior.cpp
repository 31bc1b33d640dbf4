#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/analysis/divergence.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include "compiler/cpu/prepare/precheck.hpp"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

class Interior {
public:
  Interior(Function& region, const Layout& layout, bool ignores_groups)
      : region_(region), check_(region), divergence_(region, varying_parameters(region, layout)),
        dominators_(region), loops_(dominators_),
        first_coordinate_(
            parameter(region, ignores_groups ? Parameter::x : Parameter::group_x)->getArgNo()) {}

  bool run() {
    const DenseSet<const Value*> indices = find_indices(region_);
    for (const BasicBlock& block : region_)
      for (const PHINode& choice : block.phis())
        if (indices.contains(&choice))
          mark_way_forwards(choice);
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&region_))
      for (Instruction& instruction : make_early_inc_range(*block)) {
        if (!divergence_.diverges(&instruction))
          continue;
        if (auto* branch = dyn_cast<BranchInst>(&instruction))
          assume_branch(*branch);
        else if (auto* limit = dyn_cast<MinMaxIntrinsic>(&instruction);
                 limit && indices.contains(limit))
          assume_within(*limit);
        else if (match(&instruction, m_Intrinsic<Intrinsic::usub_sat>()) &&
                 indices.contains(&instruction))
          assume_unsaturated(instruction);
        else if (match(&instruction, m_Intrinsic<Intrinsic::abs>()) &&
                 indices.contains(&instruction))
          assume_positive(instruction);
        else if (auto* choice = dyn_cast<SelectInst>(&instruction);
                 choice && indices.contains(choice))
          assume_unwrapped(*choice);
      }
    return check_.finish();
  }

private:
  bool is_affine(const Value* value, unsigned depth = 0) const {
    if (!divergence_.diverges(value) || isa<Argument>(value))
      return true;
    return depth < 10 &&
           (isa<CastInst, FreezeInst>(value) || match(value, m_Not(m_Value())) ||
            match(value, m_AddLike(m_Value(), m_Value())) ||
            match(value, m_Sub(m_Value(), m_Value())) ||
            match(value, m_Mul(m_Value(), m_Value())) ||
            match(value, m_Shl(m_Value(), m_Value()))) &&
           all_of(
               cast<User>(value)->operand_values(),
               [&](const Value* operand) { return is_affine(operand, depth + 1); });
  }

  bool spans_range(const Value* value, unsigned depth = 0) const {
    if (const auto* argument = dyn_cast<Argument>(value))
      return argument->getArgNo() >= first_coordinate_ &&
             argument->getArgNo() < first_coordinate_ + 3;
    return depth < 10 && isa<BinaryOperator, CastInst, FreezeInst>(value) &&
           any_of(
               cast<User>(value)->operand_values(),
               [&](const Value* operand) { return spans_range(operand, depth + 1); });
  }

  /// A value that moves steadily across the whole range, unlike a local id.
  bool is_coordinate(const Value* value) {
    return is_affine(value) && spans_range(value) && check_.can_hoist(value);
  }

  /// 1 if the value grows with the ids, -1 if it falls, and 0 if that is not plain.
  int direction(const Value* value, unsigned depth = 0) const {
    const Value *first = nullptr, *second = nullptr;
    if (!divergence_.diverges(value) || depth == 10)
      return 0;
    if (isa<Argument>(value))
      return 1;
    if (isa<CastInst, FreezeInst>(value))
      return direction(cast<User>(value)->getOperand(0), depth + 1);
    if (match(value, m_Not(m_Value(first))))
      return -direction(first, depth + 1);
    const bool subtracts = match(value, m_Sub(m_Value(first), m_Value(second)));
    if (!subtracts && !match(value, m_AddLike(m_Value(first), m_Value(second))))
      return 0;
    return std::clamp(
        direction(first, depth + 1) + (subtracts ? -1 : 1) * direction(second, depth + 1), -1, 1);
  }

  /// Whether the condition changes only at a few places in the range.
  bool is_edge_test(const Value* condition, unsigned depth = 0) {
    if (!divergence_.diverges(condition))
      return true;
    const Value *first = nullptr, *second = nullptr;
    if (match(condition, m_ICmp(m_Value(first), m_Value(second))))
      return is_edge_operand(first) && is_edge_operand(second);
    if (match(condition, m_Not(m_Value(first))))
      return depth < 10 && is_edge_test(first, depth + 1);
    return depth < 10 && match(condition, m_LogicalOp(m_Value(first), m_Value(second))) &&
           is_edge_test(first, depth + 1) && is_edge_test(second, depth + 1);
  }

  /// LLVM merges several tests of signs or of zero into one of the coordinates' bits.
  bool is_edge_operand(const Value* value, unsigned depth = 0) {
    const Value *first = nullptr, *second = nullptr;
    if (!divergence_.diverges(value) || is_coordinate(value))
      return true;
    return depth < 4 && match(value, m_Or(m_Value(first), m_Value(second))) &&
           !isa<Constant>(second) && is_edge_operand(first, depth + 1) &&
           is_edge_operand(second, depth + 1);
  }

  /// Coordinates are seldom equal to anything.
  std::optional<bool> usual_value(const Value* condition, unsigned depth = 0) const {
    const Value *first = nullptr, *second = nullptr;
    if (const auto* test = dyn_cast<ICmpInst>(condition);
        test && test->isEquality() && divergence_.diverges(test))
      return test->getPredicate() == ICmpInst::ICMP_NE;
    if (depth > 6 || !match(condition, m_LogicalOp(m_Value(first), m_Value(second))))
      return std::nullopt;
    const bool decisive = match(condition, m_LogicalOr());
    const std::optional<bool> left = usual_value(first, depth + 1),
                              right = usual_value(second, depth + 1);
    if (left == decisive || right == decisive)
      return decisive;
    return left == right ? left : std::nullopt;
  }

  /// An edge rule that is written with branches gives the coordinate itself on just one path.
  void mark_way_forwards(const PHINode& choice) {
    const auto ascends = [&](const Use& input) { return direction(input) > 0; };
    if (loops_.isLoopHeader(choice.getParent()) || count_if(choice.incoming_values(), ascends) != 1)
      return;
    const BasicBlock *to = choice.getParent(),
                     *from = choice.getIncomingBlock(*find_if(choice.incoming_values(), ascends));
    for (; from; to = from, from = from->getSinglePredecessor()) {
      usual_ways_[from] = from->getTerminator()->getSuccessor(0) == to;
      if (dominators_.dominates(from, choice.getParent()))
        return;
    }
  }

  size_t work_behind(const BranchInst& branch, unsigned successor) const {
    SmallVector<BasicBlock*> blocks;
    if (dominators_.dominates(BasicBlockEdge(branch.getParent(), branch.getSuccessor(successor)),
                              branch.getSuccessor(successor)))
      dominators_.getDescendants(branch.getSuccessor(successor), blocks);
    size_t work = 0;
    for (const BasicBlock* block : blocks)
      work += block->size();
    return work;
  }

  /// The way into the loop, if this is the first test of `for (i = id; i < count; ...)`.
  std::optional<bool> enters_loop(const BranchInst& branch) const {
    const auto* test = dyn_cast<ICmpInst>(branch.getCondition());
    if (!test || test->isEquality() || !is_affine(test->getOperand(0)) ||
        !is_affine(test->getOperand(1)))
      return std::nullopt;
    for (const Loop* loop : loops_)
      if (loop->getLoopGuardBranch() == &branch && loop->getExitingBlock() &&
          divergence_.diverges(loop->getExitingBlock()->getTerminator()))
        return branch.getSuccessor(0) == loop->getLoopPreheader();
    return std::nullopt;
  }

  void assume_branch(BranchInst& branch) {
    Value* const condition = branch.getCondition();
    if (!check_.can_hoist(condition))
      return;
    const std::optional<bool> enters = enters_loop(branch);
    if (!enters && !is_edge_test(condition))
      return;
    std::optional<bool> usual = enters ? enters : usual_value(condition);
    if (const auto way = usual_ways_.find(branch.getParent()); !enters && way != usual_ways_.end())
      usual = way->second;
    const size_t taken = work_behind(branch, 0), other = work_behind(branch, 1);
    if (!usual && std::max(taken, other) >= 2 * std::min(taken, other))
      usual = taken > other;
    if (!usual)
      return;
    check_.require(condition, *usual);
    branch.setCondition(ConstantInt::getBool(branch.getContext(), *usual));
  }

  void assume_within(MinMaxIntrinsic& limit) {
    Value *coordinate = limit.getLHS(), *bound = limit.getRHS();
    if (divergence_.diverges(bound))
      std::swap(coordinate, bound);
    if (divergence_.diverges(bound) || !is_coordinate(coordinate) || !check_.can_hoist(bound))
      return;
    check_.hoist(bound);
    check_.require(
        check_.hoist(coordinate)
            .CreateICmp(ICmpInst::getNonStrictPredicate(limit.getPredicate()), coordinate, bound),
        true);
    limit.replaceAllUsesWith(coordinate);
  }

  /// LLVM's spelling of max(coordinate - distance, 0).
  void assume_unsaturated(Instruction& difference) {
    Value *coordinate = difference.getOperand(0), *distance = difference.getOperand(1);
    if (divergence_.diverges(distance) || !is_coordinate(coordinate) || !check_.can_hoist(distance))
      return;
    check_.hoist(distance);
    IRBuilder<>& builder = check_.hoist(coordinate);
    check_.require(builder.CreateICmpUGE(coordinate, distance), true);
    Value* const plain = builder.CreateSub(coordinate, distance);
    divergence_.add(plain);
    difference.replaceAllUsesWith(plain);
  }

  /// For an edge that mirrors. A distance from some point is as often negative, and is left alone.
  void assume_positive(Instruction& magnitude) {
    Value* const coordinate = magnitude.getOperand(0);
    const Value* moved = nullptr;
    if (!is_coordinate(coordinate) ||
        (match(coordinate, m_Sub(m_Value(), m_Value(moved))) && !isa<Constant>(moved)))
      return;
    check_.require(check_.hoist(coordinate).CreateIsNotNeg(coordinate), true);
    magnitude.replaceAllUsesWith(coordinate);
  }

  void assume_unwrapped(SelectInst& choice) {
    Value* const condition = choice.getCondition();
    if (!divergence_.diverges(condition) || !is_edge_test(condition) ||
        !check_.can_hoist(condition))
      return;
    std::optional<bool> usual = usual_value(condition);
    if (direction(choice.getTrueValue()) * direction(choice.getFalseValue()) < 0)
      usual = direction(choice.getTrueValue()) > 0;
    for (const bool side : {false, true}) {
      const Value *value = choice.getOperand(side ? 1 : 2),
                  *other = choice.getOperand(side ? 2 : 1);
      if (!usual && divergence_.diverges(value) &&
          (!divergence_.diverges(other) || is_contained(cast<User>(condition)->operands(), value)))
        usual = side;
    }
    if (!usual)
      return;
    check_.require(condition, *usual);
    choice.replaceAllUsesWith(choice.getOperand(*usual ? 1 : 2));
  }

  Function& region_;
  Precheck check_;
  Divergence divergence_;
  DominatorTree dominators_;
  LoopInfo loops_;
  unsigned first_coordinate_;
  DenseMap<const BasicBlock*, bool> usual_ways_; ///< Of the blocks' branches
};

} // namespace

bool assume_interior(Function& region, const Layout& layout, bool ignores_groups) {
  close_loops(region);
  const bool assumes = Interior(region, layout, ignores_groups).run();
  run_function_passes(region,
                      assumes ? "simplifycfg,early-cse,instcombine<no-verify-fixpoint>,early-cse"
                              : "simplifycfg,instsimplify");
  return assumes;
}

} // namespace weft::compiler::cpu

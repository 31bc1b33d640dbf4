#include "compiler/common/claims.hpp"
#include "compiler/common/primitives.hpp"
#include "compiler/common/structure.hpp"
#include "compiler/common/uniformity.hpp"
#include "compiler/ptx/passes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

using Nature = Uniformity::Nature;

/// Lanes do not read memory at one moment, so any load may differ, unless it is of an argument.
Nature nature_in_warp(const Value& value) {
  if (const std::optional<Primitive> primitive = primitive_of(value)) {
    if (primitive == Primitive::sub_group_ballot)
      return Nature::shared;
    return is_contained({Primitive::global_id, Primitive::local_id, Primitive::sub_group_local_id},
                        *primitive)
               ? Nature::differs
               : Nature::follows_operands;
  }
  if (const auto* load = dyn_cast<LoadInst>(&value))
    if (const auto* argument = dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand()));
        argument && argument->hasByValAttr())
      return Nature::follows_operands;
  const auto* instruction = dyn_cast<Instruction>(&value);
  const bool is_opaque = isa<CallInst>(value) && !isa<IntrinsicInst>(value);
  return is_opaque || (instruction && instruction->mayReadFromMemory()) ? Nature::differs
                                                                        : Nature::follows_operands;
}

/// Whether a meeting lies between a branch on which lanes may disagree and the place where its
/// paths join again.
bool meets_while_parted(Function& entry) {
  const Uniformity uniformity(entry, nature_in_warp);
  const PostDominatorTree post_dominators(entry);
  DenseSet<BasicBlock*> parted;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&entry)) {
    // The paths of a branch within such a stretch join no later than the stretch ends.
    if (parted.contains(block) || !uniformity.diverges(block->getTerminator()))
      continue;
    const DomTreeNode* const join = post_dominators[block]->getIDom();
    SmallPtrSet<BasicBlock*, 8> seen;
    SmallVector<BasicBlock*> pending(successors(block));
    while (!pending.empty()) {
      BasicBlock* const next = pending.pop_back_val();
      if ((join && next == join->getBlock()) || !seen.insert(next).second)
        continue;
      if (any_of(*next, is_sub_group_meeting))
        return true;
      append_range(pending, successors(next));
    }
    parted.insert_range(seen);
  }
  return false;
}

bool has_meeting(const std::vector<Construct>& sequence) {
  return any_of(sequence, [](const Construct& construct) {
    return construct.kind == Construct::block ? any_of(*construct.head, is_sub_group_meeting)
                                              : has_meeting(construct.body);
  });
}

class Meetings {
public:
  Meetings(Function& entry, uint32_t sub_group_size)
      : builder_(&*entry.front().getFirstNonPHIOrDbgOrAlloca()),
        all_(builder_.getInt32(maskTrailingOnes<uint32_t>(sub_group_size))) {
    if (sub_group_size < warp_size)
      all_ = builder_.CreateShl(all_, first_lane(builder_, sub_group_size));
    if (makes_claims(entry))
      present_ = ballot(all_, builder_.getTrue());
  }

  /// The lanes of the sub-group.
  Value* all() const { return all_; }

  void lower(BasicBlock& block, Value* lanes) {
    for (Instruction& call : make_early_inc_range(block)) {
      if (!is_sub_group_meeting(call))
        continue;
      builder_.SetInsertPoint(&call);
      if (present_)
        claim(builder_, Claim::lanes_together,
              builder_.CreateICmpEQ(ballot(lanes, builder_.getTrue()),
                                    builder_.CreateAnd(lanes, present_)));
      call.replaceAllUsesWith(meet(call, lanes));
      call.eraseFromParent();
    }
  }

  /// `lanes` are those that run the sequence. All of them vote at each branch that may part them.
  void lower(const std::vector<Construct>& sequence, Value* lanes, const Uniformity& uniformity) {
    for (const Construct& construct : sequence) {
      if (construct.kind == Construct::block) {
        lower(*construct.head, lanes);
        continue;
      }
      if (!has_meeting(construct.body))
        continue;
      const bool is_loop = construct.kind == Construct::loop;
      auto* const branch =
          cast<BranchInst>((is_loop ? construct.last() : construct.head)->getTerminator());
      Value* inside = lanes;
      if (uniformity.diverges(branch)) {
        PHINode* const staying =
            is_loop ? PHINode::Create(lanes->getType(), 2, "lanes", construct.head->begin())
                    : nullptr;
        builder_.SetInsertPoint(branch);
        inside = ballot(staying ? staying : lanes, branch->getCondition());
        if (staying) {
          for (BasicBlock* before : predecessors(construct.head))
            staying->addIncoming(before == construct.last() ? inside : lanes, before);
          inside = staying;
        }
      }
      lower(construct.body, inside, uniformity);
    }
  }

private:
  Value* ballot(Value* lanes, Value* condition) {
    return builder_.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {lanes, condition});
  }

  Value* meet(Instruction& call, Value* lanes) {
    if (primitive_of(call) == Primitive::sub_group_barrier)
      return builder_.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {lanes});
    if (primitive_of(call) == Primitive::sub_group_ballot)
      return ballot(lanes, builder_.CreateIsNotNull(call.getOperand(0)));
    return builder_.CreateIntrinsic(
        Intrinsic::nvvm_shfl_sync_idx_i32,
        {lanes, call.getOperand(0), call.getOperand(1), builder_.getInt32(warp_size - 1)});
  }

  IRBuilder<> builder_;
  Value* all_;
  Value* present_ = nullptr; ///< Those of them that the warp has; only known if claims are made
};

} // namespace

void lower_meetings(Function& entry, uint32_t sub_group_size) {
  if (none_of(instructions(entry), is_sub_group_meeting))
    return;
  close_loops(entry);
  if (!meets_while_parted(entry)) {
    Meetings meetings(entry, sub_group_size);
    for (BasicBlock& block : entry)
      meetings.lower(block, meetings.all());
    return;
  }
  structurise(entry);
  const Uniformity uniformity(entry, nature_in_warp);
  Meetings meetings(entry, sub_group_size);
  meetings.lower(read_structure(entry), meetings.all(), uniformity);
}

} // namespace weft::compiler::ptx

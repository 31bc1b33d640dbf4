#include "compiler/cpu/widen/keep_records.hpp"

#include "compiler/cpu/widen/transpositions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <deque>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// N values, one for each component.
using Tuple = Values;

bool works_by_lane(const Instruction& instruction) {
  const auto* type = dyn_cast<FixedVectorType>(instruction.getType());
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (!type || type->isPtrOrPtrVectorTy() || instruction.isIntDivRem())
    return false;
  if (isa<CastInst>(instruction))
    return instruction.getOperand(0)->getType() ==
           type->getWithNewType(instruction.getOperand(0)->getType()->getScalarType());
  return call ? isTriviallyVectorizable(call->getIntrinsicID())
              : isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, FreezeInst, PHINode>(
                    instruction);
}

bool is_same_in_all_lanes(const Value* value) {
  return !value->getType()->isVectorTy() || getSplatValue(value);
}

/// Whether they differ only in operands that a transposition can move.
bool are_alike(const Instruction& first, const Instruction& second) {
  if (first.getParent() != second.getParent() || !first.isSameOperationAs(&second))
    return false;
  if (const auto* phi = dyn_cast<PHINode>(&first))
    return equal(phi->blocks(), cast<PHINode>(second).blocks());
  return all_of(zip_equal(first.operand_values(), second.operand_values()), [](const auto& pair) {
    const auto [one, other] = pair;
    return one == other || one->getType()->isVectorTy();
  });
}

Tuple operands_of(const Tuple& tuple, unsigned index) {
  return map_to_vector<1>(tuple, [&](Value* each) { return cast<User>(each)->getOperand(index); });
}

/// Empty unless each of them is there.
Tuple results_of(CallInst& transposition) {
  Tuple results(transposition.arg_size());
  for (User* user : transposition.users())
    results[cast<ExtractValueInst>(user)->getIndices()[0]] = user;
  return is_contained(results, nullptr) ? Tuple() : results;
}

/// The transposition to components whose results these are, or null.
CallInst* source_of(const Tuple& tuple) {
  const auto* first = dyn_cast<ExtractValueInst>(tuple[0]);
  auto* const call = first ? dyn_cast<CallInst>(first->getOperand(0)) : nullptr;
  return call && transposes_to(*call) == Order::components && results_of(*call) == tuple ? call
                                                                                         : nullptr;
}

Instruction* earliest(const Tuple& tuple) {
  return cast<Instruction>(*min_element(tuple, [](Value* one, Value* other) {
    return cast<Instruction>(one)->comesBefore(cast<Instruction>(other));
  }));
}

Instruction* after(const Tuple& tuple) {
  auto* const last = cast<Instruction>(*max_element(tuple, [](Value* one, Value* other) {
    return cast<Instruction>(one)->comesBefore(cast<Instruction>(other));
  }));
  return &**last->getInsertionPointAfterDef();
}

class Web {
public:
  /// `taken` has the members of all webs so far, so that each instruction is looked at once.
  Web(const Tuple& start, DenseSet<const Value*>& taken, const DominatorTree& dominators,
      const LoopInfo& loops)
      : taken_(taken), dominators_(dominators), loops_(loops) {
    add(start);
    for (size_t next = 0; next < tuples_.size(); ++next) { // NOLINT(modernize-loop-convert): grows
      follow_operands(tuples_[next]);
      follow_users(tuples_[next]);
    }
  }

  void change_if_better() {
    for (const Tuple& tuple : tuples_)
      if (!source_of(tuple) && !find_entries(tuple))
        return;
    for (const Tuple& tuple : tuples_)
      if (!find_exits(tuple))
        return;
    if (gain_ > 0)
      change();
  }

private:
  struct Entry {
    const Tuple* users;
    unsigned operand;
    Instruction* place;
  };
  struct Exit {
    const Tuple* tuple;
    SmallVector<std::pair<Use*, unsigned>> uses; ///< Each with its component
  };

  void add(const Tuple& tuple) {
    if (any_of(tuple, [&](Value* member) { return taken_.contains(member); }))
      return;
    taken_.insert_range(tuple);
    const Tuple& added = tuples_.emplace_back(tuple);
    for (Value* member : tuple)
      tuple_of_[member] = &added;
  }

  bool holds(const Tuple& tuple) const {
    const Tuple* const known = tuple_of_.lookup(tuple[0]);
    return known && *known == tuple;
  }

  void follow_operands(const Tuple& tuple) {
    if (source_of(tuple))
      return;
    for (const unsigned index : seq(cast<User>(tuple[0])->getNumOperands())) {
      const Tuple operands = operands_of(tuple, index);
      const auto* first = dyn_cast<Instruction>(operands[0]);
      const auto is_like_first = [&](Value* other) {
        return isa<Instruction>(other) && are_alike(*first, *cast<Instruction>(other)) &&
               count(operands, other) == 1;
      };
      if (source_of(operands) ||
          (first && works_by_lane(*first) && all_of(operands, is_like_first)))
        add(operands);
    }
  }

  /// Any choice among several users that are alike is right. The one with the same shared operands
  /// is the likely twin.
  Instruction* twin_of(const Use& model, Value* component, const Tuple& chosen) const {
    const auto& first = *cast<Instruction>(model.getUser());
    Instruction* best = nullptr;
    size_t most = 0;
    for (const Use& use : component->uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      if (use.getOperandNo() != model.getOperandNo() || taken_.contains(user) ||
          is_contained(chosen, user) || !are_alike(first, *user))
        continue;
      const size_t shared = count_if(user->operands(), [&](const Use& operand) {
        const Value* const other = first.getOperand(operand.getOperandNo());
        return operand == other ||
               (tuple_of_.contains(other) && tuple_of_.lookup(other) == tuple_of_.lookup(operand));
      });
      if (!best || shared > most)
        std::tie(best, most) = std::pair(user, shared);
    }
    return best;
  }

  void follow_users(const Tuple& tuple) {
    constexpr unsigned most_uses = 64; // The search is quadratic in them.
    if (any_of(tuple, [](Value* member) { return member->hasNUsesOrMore(most_uses); }))
      return;
    for (const Use& use : tuple[0]->uses()) {
      if (taken_.contains(use.getUser()) || !works_by_lane(*cast<Instruction>(use.getUser())))
        continue;
      Tuple users{use.getUser()};
      for (Value* component : drop_begin(tuple))
        users.push_back(twin_of(use, component, users));
      if (!is_contained(users, nullptr))
        add(users);
    }
  }

  double weight(const Instruction* place) const {
    constexpr double assumed_trips = 8;
    return std::pow(assumed_trips, loops_.getLoopDepth(place->getParent()));
  }

  /// These two return false if some value could not be transposed where it has to be.
  bool find_entries(const Tuple& tuple) {
    for (const Use& use : cast<User>(tuple[0])->operands()) {
      const Tuple operands = operands_of(tuple, use.getOperandNo());
      if (holds(operands) || (all_equal(operands) && is_same_in_all_lanes(use)))
        continue;
      const auto* phi = dyn_cast<PHINode>(tuple[0]);
      Instruction* const place =
          phi ? phi->getIncomingBlock(use)->getTerminator() : earliest(tuple);
      if (use->getType()->isIntOrIntVectorTy(1) || use->getType()->isPtrOrPtrVectorTy() ||
          any_of(operands, [&](Value* operand) {
            return tuple_of_.contains(operand) ||
                   !(getSplatValue(operand) ? dominators_.dominates(getSplatValue(operand), place)
                                            : dominators_.dominates(operand, place));
          }))
        return false;
      entries_.push_back({&tuple, use.getOperandNo(), place});
      gain_ -= all_of(operands, is_same_in_all_lanes) ? 0 : weight(place);
    }
    return true;
  }

  bool find_exits(const Tuple& tuple) {
    Exit exit{&tuple, {}};
    const bool is_source = source_of(tuple);
    for (auto [component, member] : enumerate(tuple))
      for (Use& use : member->uses()) {
        auto* const call = dyn_cast<CallInst>(use.getUser());
        if (call && transposes_to(*call) == Order::records && equal(call->args(), tuple)) {
          if (use.getOperandNo() == 0) {
            sinks_.push_back(call);
            gain_ += weight(call);
          }
        } else if (!tuple_of_.contains(use.getUser())) {
          exit.uses.emplace_back(&use, component);
        }
      }
    if (exit.uses.empty()) {
      gain_ += is_source ? weight(source_of(tuple)) : 0;
      return true;
    }
    const Instruction* place = exit_place(exit);
    gain_ -= is_source ? 0 : weight(place);
    exits_.push_back(exit);
    return !tuple[0]->getType()->isIntOrIntVectorTy(1) && none_of(exit.uses, [&](const auto& use) {
      const auto* user = cast<Instruction>(use.first->getUser());
      return !isa<PHINode>(user) && user->getParent() == place->getParent() &&
             user->comesBefore(place);
    });
  }

  static BasicBlock* block_of(const Use& use) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
  }

  /// As late as can be, so that what leaves a loop is transposed after it.
  Instruction* exit_place(const Exit& exit) const {
    BasicBlock* common = block_of(*exit.uses[0].first);
    for (const auto& [use, component] : exit.uses)
      common = dominators_.findNearestCommonDominator(common, block_of(*use));
    Instruction *const early = after(*exit.tuple), *const late = &*common->getFirstInsertionPt();
    return weight(late) < weight(early) ? late : early;
  }

  void change() {
    for (const Exit& exit : exits_) {
      const CallInst* const source = source_of(*exit.tuple);
      IRBuilder<> builder(exit_place(exit));
      const Tuple components =
          transpose(builder, source ? Tuple(source->args()) : *exit.tuple, Order::components);
      for (const auto& [use, component] : exit.uses)
        use->set(components[component]);
    }
    for (const Entry& entry : entries_) {
      IRBuilder<> builder(entry.place);
      Tuple operands = operands_of(*entry.users, entry.operand);
      for (Value*& operand : operands)
        if (Value* shared = getSplatValue(operand))
          operand = builder.CreateVectorSplat(
              cast<VectorType>(operand->getType())->getElementCount(), shared);
      for (auto [user, records] :
           zip_equal(*entry.users, transpose(builder, operands, Order::records)))
        cast<User>(user)->setOperand(entry.operand, records);
    }
    for (const Tuple& tuple : tuples_)
      if (CallInst* source = source_of(tuple))
        sinks_.push_back(source);
      else
        share_flags(tuple);
    for (CallInst* transposition : sinks_)
      bypass(*transposition);
  }

  /// Each member now has lanes of all.
  static void share_flags(const Tuple& tuple) {
    auto* const first = cast<Instruction>(tuple[0]);
    for (const Value* other : tuple)
      first->andIRFlags(other);
    for (Value* each : tuple) {
      cast<Instruction>(each)->andIRFlags(first);
      cast<Instruction>(each)->dropPoisonGeneratingReturnAttributes();
    }
  }

  void bypass(CallInst& transposition) {
    for (User* user : make_early_inc_range(transposition.users())) {
      auto* const result = cast<ExtractValueInst>(user);
      result->replaceAllUsesWith(transposition.getArgOperand(result->getIndices()[0]));
      taken_.erase(result);
      result->eraseFromParent();
    }
    transposition.eraseFromParent();
  }

  DenseSet<const Value*>& taken_;
  const DominatorTree& dominators_;
  const LoopInfo& loops_;
  std::deque<Tuple> tuples_;
  DenseMap<const Value*, const Tuple*> tuple_of_;
  SmallVector<Entry> entries_;
  SmallVector<Exit, 0> exits_;
  SmallVector<CallInst*> sinks_; ///< The transpositions that are no longer needed
  double gain_ = 0;
};

} // namespace

void keep_records(Function& wide) {
  SmallVector<WeakVH> sources;
  for (Instruction& instruction : instructions(wide))
    if (transposes_to(instruction) == Order::components)
      sources.emplace_back(&instruction);
  if (sources.empty())
    return;
  const DominatorTree dominators(wide);
  const LoopInfo loops(dominators);
  DenseSet<const Value*> taken;
  for (Value* source : sources)
    if (const Tuple results = source ? results_of(*cast<CallInst>(source)) : Tuple();
        !results.empty())
      Web(results, taken, dominators, loops).change_if_better();
}

} // namespace weft::compiler::cpu

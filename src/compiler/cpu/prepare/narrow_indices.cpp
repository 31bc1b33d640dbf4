#include "compiler/cpu/prepare/narrow_indices.hpp"

#include "compiler/common/claims.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/analysis/ranges.hpp"
#include "compiler/cpu/ir/item.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

/// No device has this much local memory.
constexpr uint64_t largest_local_object = 1 << 24;
/// A term or a constant up to this many bytes can be left outside a bounded index.
constexpr uint64_t slight_bytes = 1 << 24;
/// An index that counts single bytes has only this much to spare.
constexpr uint64_t slack_of_bytes = 1 << 15;
/// What a bound must leave below 2^31 for the distances between lanes.
constexpr int64_t room_for_lanes = 1 << 12;
constexpr int64_t largest_bound = INT32_MAX - room_for_lanes;
constexpr unsigned deepest_split = 6;
constexpr unsigned longest_chain = 8;

/// A 64-bit value times a number of bytes.
struct Term {
  Value* value;
  int64_t scale;

  /// The i32 that it extends, or null.
  Value* narrow() const {
    Value* inner = nullptr;
    return match(value, m_ZExtOrSExt(m_Value(inner))) && inner->getType()->isIntegerTy(32)
               ? inner
               : nullptr;
  }
  uint64_t reach() const {
    return SaturatingMultiply(magnitude(range_of(value)), AbsoluteValue(scale));
  }
  bool is_slight() const { return reach() <= slight_bytes; }
  /// Whether it extends an i32 of which nothing shows that it stays away from the ends of its type.
  bool may_wrap() const { return narrow() && magnitude(range_of(value)) > largest_bound; }
};

/// An i32 as `rest + constant`, with wrapping.
std::pair<Value*, int64_t> peel_constant(IRBuilder<>& builder, Value* index, unsigned depth = 0) {
  constexpr unsigned most_bits = 20;
  const APInt* number = nullptr;
  Value *left = nullptr, *right = nullptr;
  if (depth == deepest_split || !match(index, m_AddLike(m_Value(left), m_Value(right))))
    return {index, 0};
  const auto [left_rest, left_constant] = peel_constant(builder, left, depth + 1);
  if (match(right, m_APInt(number)) && number->getSignificantBits() <= most_bits)
    return {left_rest, left_constant + number->getSExtValue()};
  const auto [right_rest, right_constant] = peel_constant(builder, right, depth + 1);
  // An `or` is respelt even without a constant, so that it is seen to be its neighbours' sum.
  if (left_rest == left && right_rest == right && isa<AddOperator>(index))
    return {index, 0};
  return {builder.CreateAdd(left_rest, right_rest), left_constant + right_constant};
}

/// The bytes that some steps add to a pointer.
class Distance {
public:
  explicit Distance(IRBuilder<>& builder) : builder_(builder) {}

  void add(const GetElementPtrInst& step) {
    SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(64, 0);
    step.collectOffset(step.getDataLayout(), 64, indices, constant);
    constant_ += constant.getZExtValue();
    for (const auto& [index, scale] : indices)
      split(builder_.CreateSExtOrTrunc(index, builder_.getInt64Ty()), scale.getSExtValue(), 0);
  }

  bool has_terms() const { return !terms_.empty(); }
  bool may_wrap() const { return any_of(terms_, std::mem_fn(&Term::may_wrap)); }
  size_t large_terms() const {
    return terms_.size() - count_if(terms_, std::mem_fn(&Term::is_slight));
  }

  /// Given that the whole is at most `size` either way, makes the large terms one bounded index.
  /// Returns that, or null if it would have no use.
  Value* bound(uint64_t size) {
    if (size > small_id_limit)
      return nullptr;
    SmallVector<Term> large, rest;
    uint64_t constant = constant_, others = 0;
    int64_t unit = 0;
    for (const Term& term : terms_) {
      if (term.is_slight()) {
        rest.push_back(term);
        others += term.reach();
      } else if (!isInt<32>(term.scale)) {
        return nullptr;
      } else {
        large.push_back(term);
        unit = std::gcd(unit, term.scale);
      }
    }
    if (none_of(large, std::mem_fn(&Term::narrow)))
      return nullptr;

    Value *whole = nullptr, *peeled = nullptr;
    for (const Term& term : large) {
      Value* const low =
          term.narrow() ? term.narrow() : builder_.CreateTrunc(term.value, builder_.getInt32Ty());
      const auto [inner, number] = peel_constant(builder_, low);
      constant += static_cast<uint64_t>(number) * term.scale;
      whole = add_multiple(whole, low, term.scale / unit);
      peeled = add_multiple(peeled, inner, term.scale / unit);
    }
    // Neighbouring accesses must get one limit, or they would not be seen to share their index.
    const uint64_t usual_slack =
        size < small_id_limit / 2 || unit % 2 == 0 ? slight_bytes : slack_of_bytes;
    const auto limit_without = [&](uint64_t taken) {
      const uint64_t slack = SaturatingAdd(others, AbsoluteValue(static_cast<int64_t>(taken)));
      return SaturatingAdd(size, std::max(slack, usual_slack)) / unit;
    };
    const bool peels = limit_without(constant) <= largest_bound;
    if (!peels && limit_without(constant_) > largest_bound)
      return nullptr;
    if (peels)
      constant_ = constant;
    Value* const index = call_bounded(builder_, peels ? peeled : whole, limit_without(constant_));
    rest.push_back({index, unit});
    terms_ = rest;
    return index;
  }

  Value* added_to(Value* pointer) {
    for (Term term : terms_) {
      take_out_constant(term);
      if (term.scale < 0)
        term.value = builder_.CreateNeg(term.value);
      pointer = builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), AbsoluteValue(term.scale)),
                                   pointer, term.value);
    }
    return constant_ ? builder_.CreatePtrAdd(pointer, builder_.getInt64(constant_)) : pointer;
  }

private:
  /// All of this wraps at 64 bits, as addresses do.
  void split(Value* index, int64_t scale, unsigned depth) {
    const APInt* number = nullptr;
    Value *inner = nullptr, *other = nullptr;
    const bool may_split = depth < deepest_split && isInt<24>(scale);
    if (match(index, m_APInt(number))) {
      constant_ += number->getZExtValue() * scale;
    } else if (may_split && match(index, m_AddLike(m_Value(inner), m_Value(other)))) {
      split(inner, scale, depth + 1);
      split(other, scale, depth + 1);
    } else if (may_split && match(index, m_Shl(m_Value(inner), m_APInt(number))) &&
               number->ult(24)) {
      split(inner, scale * (int64_t{1} << number->getZExtValue()), depth + 1);
    } else if (may_split && match(index, m_Mul(m_Value(inner), m_APInt(number))) &&
               number->isSignedIntN(24)) {
      split(inner, scale * number->getSExtValue(), depth + 1);
    } else if (scale != 0) {
      terms_.push_back({index, scale});
    }
  }

  Value* add_multiple(Value* sum, Value* value, int64_t factor) {
    if (factor != 1)
      value = builder_.CreateMul(value, ConstantInt::getSigned(value->getType(), factor));
    return sum ? builder_.CreateAdd(sum, value) : value;
  }

  /// ext(a + 3) is sext(a) + 3 if the range of `a` shows that the sum neither wraps nor changes
  /// sign.
  void take_out_constant(Term& term) {
    if (!term.narrow())
      return;
    const auto [inner, number] = peel_constant(builder_, term.narrow());
    const ValueRange range = range_of(inner);
    const int64_t least = isa<SExtInst>(term.value) ? INT32_MIN : 0;
    if (range.low + number < least || range.high + number > INT32_MAX)
      return;
    term.value = builder_.CreateSExt(inner, builder_.getInt64Ty());
    constant_ += static_cast<uint64_t>(number) * term.scale;
  }

  IRBuilder<>& builder_;
  SmallVector<Term> terms_;
  uint64_t constant_ = 0;
};

bool is_address_of_access(const Use& use) {
  const User* const user = use.getUser();
  return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(user) &&
         use.getOperandNo() == (isa<StoreInst>(user) ? 1 : 0);
}

/// Whether a pointer lies in its object, or just past it, whenever it is not poison.
bool is_in_bounds(Value* pointer, SmallPtrSetImpl<Value*>& seen) {
  if (const auto* argument = dyn_cast<Argument>(pointer))
    return argument->getArgNo() < item_parameters;
  if (isa<GlobalVariable>(pointer) || !seen.insert(pointer).second)
    return true;
  if (auto* step = dyn_cast<GEPOperator>(pointer))
    return step->isInBounds() && is_in_bounds(step->getPointerOperand(), seen);
  if (isa<LoadInst>(pointer))
    return buffer_of(pointer).has_value();
  constexpr size_t most_pointers = 32;
  return isa<PHINode, SelectInst, AddrSpaceCastOperator>(pointer) && seen.size() < most_pointers &&
         all_of(
             cast<User>(pointer)->operand_values(),
             [&](Value* operand) {
               return !operand->getType()->isPointerTy() || is_in_bounds(operand, seen);
             });
}

class Narrower {
public:
  Narrower(Function& region, const ObjectSizes& sizes)
      : sizes_(sizes), builder_(region.getContext()), verifies_(makes_claims(region)) {}

  /// Adds the new addresses, but changes nothing yet, since later steps look at this one's flags.
  void prepare(GetElementPtrInst& step) {
    builder_.SetInsertPoint(&step);
    const uint64_t size = size_of_object(step);
    Distance own(builder_);
    own.add(step);
    Rewrite rewrite{.step = &step};
    // A program may step far outside an object and back. One index keeps its value even then.
    if (step.isInBounds() && own.large_terms() == 1)
      rewrite.index = own.bound(size);
    if (own.may_wrap())
      unbounded_.insert(&step);
    if (own.has_terms())
      rewrite.address = own.added_to(step.getPointerOperand());
    rewrites_.push_back(rewrite);
  }

  /// For the accesses whose address still has an index that may wrap: takes all steps together.
  void prepare_chains() {
    for (Rewrite& rewrite : rewrites_) {
      SmallVector<GetElementPtrInst*> chain{rewrite.step};
      while (auto* earlier = dyn_cast<GetElementPtrInst>(chain.back()->getPointerOperand())) {
        if (chain.size() == longest_chain)
          break;
        chain.push_back(earlier);
      }
      const auto is_unbounded = [&](GetElementPtrInst* step) { return unbounded_.contains(step); };
      if (none_of(rewrite.step->uses(), is_address_of_access) || none_of(chain, is_unbounded))
        continue;
      Value* const start = chain.back()->getPointerOperand();
      if (SmallPtrSet<Value*, 8> seen; !is_in_bounds(start, seen))
        continue;
      builder_.SetInsertPoint(rewrite.step);
      Distance whole(builder_);
      for (const GetElementPtrInst* step : reverse(chain))
        whole.add(*step);
      if (!isa<PHINode, SelectInst>(start) || whole.large_terms() == 1)
        if (Value* index = whole.bound(size_of_object(*rewrite.step))) {
          rewrite.index = index;
          rewrite.accessed = whole.added_to(start);
        }
    }
  }

  void apply() {
    DenseMap<Value*, Value*> originals;
    if (verifies_)
      for (const Rewrite& rewrite : rewrites_)
        add_claims(rewrite, originals);
    for (const Rewrite& rewrite : rewrites_)
      for (Use& use : make_early_inc_range(rewrite.step->uses()))
        if (Value* address =
                rewrite.accessed && is_address_of_access(use) ? rewrite.accessed : rewrite.address)
          use.set(address);
  }

private:
  struct Rewrite {
    GetElementPtrInst* step;
    Value* address = nullptr;
    Value* accessed = nullptr; ///< A better one, for accesses alone
    Value* index = nullptr;    ///< The bounded index that its accesses use
  };

  uint64_t size_of_object(GetElementPtrInst& step) const {
    if (const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(&step)))
      return step.getDataLayout().getTypeAllocSize(variable->getValueType());
    switch (step.getAddressSpace()) {
    case local_space:
      return largest_local_object;
    case private_space: // The argument block is in it too.
      return std::max(sizes_.frames, largest_local_object);
    case generic_space:
      return std::max({sizes_.frames, sizes_.global, largest_local_object});
    default:
      return sizes_.global;
    }
  }

  /// A copy of the steps as they are now, which no rewrite will touch.
  static Value* copy_of(Value* pointer, DenseMap<Value*, Value*>& copies) {
    auto* const step = dyn_cast<GetElementPtrInst>(pointer);
    if (!step)
      return pointer;
    if (Value* known = copies.lookup(step))
      return known;
    Instruction* const copy = step->clone();
    copy->setOperand(0, copy_of(step->getPointerOperand(), copies));
    copy->insertBefore(step->getIterator());
    return copies[step] = copy;
  }

  void add_claims(const Rewrite& rewrite, DenseMap<Value*, Value*>& originals) {
    for (const Use* use : to_vector(make_pointer_range(rewrite.step->uses()))) {
      if (!is_address_of_access(*use))
        continue;
      builder_.SetInsertPoint(cast<Instruction>(use->getUser()));
      if (rewrite.index)
        claim(builder_, Claim::bounded_index,
              is_within_bound(builder_, cast<CallInst>(rewrite.index)->getArgOperand(0),
                              limit_of(*rewrite.index)));
      claim(builder_, Claim::narrowed_address,
            builder_.CreateICmpEQ(rewrite.accessed ? rewrite.accessed : rewrite.step,
                                  copy_of(rewrite.step, originals)));
    }
  }

  const ObjectSizes& sizes_;
  IRBuilder<> builder_;
  bool verifies_;
  std::vector<Rewrite> rewrites_;
  DenseSet<const Value*> unbounded_;
};

} // namespace

void narrow_indices(Function& region, const ObjectSizes& sizes) {
  SmallVector<GetElementPtrInst*> steps;
  for (Instruction& instruction : instructions(region))
    if (auto* step = dyn_cast<GetElementPtrInst>(&instruction);
        step && !step->getType()->isVectorTy())
      steps.push_back(step);
  Narrower narrower(region, sizes);
  for (GetElementPtrInst* step : steps)
    narrower.prepare(*step);
  narrower.prepare_chains();
  narrower.apply();
  run_function_passes(region, "dce,early-cse");
}

} // namespace weft::compiler::cpu

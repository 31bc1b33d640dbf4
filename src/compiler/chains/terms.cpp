#include "compiler/chains/terms.hpp"

#include "compiler/chains/stride_loop.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/IR/PatternMatch.h>

namespace weft::compiler::chains {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Kind = Term::Kind;

constexpr unsigned deepest_term = 48;
constexpr size_t most_guards = 16;

bool is_plain_integer(const Value& value) {
  return value.getType()->isIntegerTy() && value.getType()->getIntegerBitWidth() <= 64;
}

Kind kind_of(Primitive primitive) {
  constexpr std::pair<Primitive, Kind> kinds[] = {
      {Primitive::global_id, Kind::global_id},
      {Primitive::local_id, Kind::local_id},
      {Primitive::group_id, Kind::group_id},
      {Primitive::global_offset, Kind::global_offset},
      {Primitive::global_size, Kind::global_size},
      {Primitive::local_size, Kind::local_size},
      {Primitive::enqueued_local_size, Kind::enqueued_local_size},
      {Primitive::num_groups, Kind::num_groups}};
  const auto* const found = std::ranges::find(kinds, primitive, &std::pair<Primitive, Kind>::first);
  return found == std::end(kinds) ? Kind::unknown : found->second;
}

const BranchInst* branch_above(const BasicBlock& block, const DominatorTree& dominators) {
  const DomTreeNode* const above = dominators.getNode(&block)->getIDom();
  const auto* const branch =
      above ? dyn_cast<BranchInst>(above->getBlock()->getTerminator()) : nullptr;
  return branch && branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1)
             ? branch
             : nullptr;
}

/// The term of a counter leaves out the value that ends its loop, so by that term, such a test
/// would never fail.
bool may_test_counter(const ICmpInst& test) {
  const auto* const phi = dyn_cast<PHINode>(test.getOperand(0));
  return phi && phi->getParent() == test.getParent();
}

BasicBlockEdge edge_of(const BranchInst& branch, bool taken) {
  return {branch.getParent(), branch.getSuccessor(taken ? 0 : 1)};
}

} // namespace

SmallVector<uint32_t, 4> parts_of(const Term& term) {
  SmallVector<uint32_t, 4> parts;
  if (term.kind == Kind::extend || term.kind == Kind::truncate)
    parts.push_back(term.operands[0]);
  else if ((term.kind >= Kind::add && term.kind <= Kind::bit_and) || term.kind == Kind::choice)
    append_range(parts, term.operands);
  if (term.test)
    parts.append({term.test->left, term.test->right});
  return parts;
}

uint32_t TermWriter::add(const Term& term) {
  follows_ids_.push_back(
      is_contained({Kind::global_id, Kind::local_id, Kind::group_id, Kind::element}, term.kind) ||
      any_of(parts_of(term), [&](uint32_t part) { return follows_ids(part); }));
  terms_.push_back(term);
  return terms_.size() - 1;
}

uint32_t TermWriter::constant(int64_t value, unsigned bits) {
  return add({.kind = Kind::constant, .bits = static_cast<uint8_t>(bits), .value = value});
}

uint32_t TermWriter::of(Value& value) {
  if (const auto found = known_.find(&value); found != known_.end())
    return found->second;
  if (!is_plain_integer(value))
    return unknown(64);
  if (auto* frozen = dyn_cast<FreezeInst>(&value))
    return of(*frozen->getOperand(0));
  const unsigned bits = value.getType()->getIntegerBitWidth();
  if (depth_ > deepest_term)
    return unknown(bits);
  if (isa<PHINode>(value)) // What it is made of may be made of it.
    known_[&value] = unknown(bits);
  ++depth_;
  Term term = describe(value);
  --depth_;
  term.bits = bits;
  return known_[&value] = add(term);
}

Term TermWriter::describe(Value& value) {
  if (&value == element_)
    return {.kind = Kind::element};
  if (const auto* number = dyn_cast<ConstantInt>(&value))
    return {.kind = Kind::constant, .value = number->getSExtValue()};
  if (const auto* argument = dyn_cast<Argument>(&value))
    return {.kind = Kind::argument, .value = argument->getArgNo()};
  if (auto* operation = dyn_cast<BinaryOperator>(&value))
    return describe_arithmetic(*operation);
  if (auto* call = dyn_cast<CallInst>(&value))
    return describe_call(*call);
  if (auto* phi = dyn_cast<PHINode>(&value))
    return describe_phi(*phi);
  if (auto* select = dyn_cast<SelectInst>(&value))
    return choice(select->getCondition(), *select->getTrueValue(), *select->getFalseValue());
  if (isa<SExtInst, ZExtInst, TruncInst>(value))
    return {.kind = isa<TruncInst>(value) ? Kind::truncate : Kind::extend,
            .is_signed = isa<SExtInst>(value),
            .operands = {of(*cast<CastInst>(value).getOperand(0))}};
  return {};
}

Term TermWriter::describe_arithmetic(BinaryOperator& operation) {
  const auto plain = [&](Kind kind, bool is_signed = false) {
    return Term{.kind = kind,
                .is_signed = is_signed,
                .operands = {of(*operation.getOperand(0)), of(*operation.getOperand(1))}};
  };
  const auto by_power = [&](Kind kind) {
    const unsigned bits = operation.getType()->getIntegerBitWidth();
    uint64_t shift = 0;
    if (!match(operation.getOperand(1), m_ConstantInt(shift)) || shift + 1 >= bits)
      return Term{};
    return Term{.kind = kind,
                .operands = {of(*operation.getOperand(0)), constant(int64_t{1} << shift, bits)}};
  };
  switch (operation.getOpcode()) {
  case Instruction::Add:
    return plain(Kind::add);
  case Instruction::Sub:
    return plain(Kind::subtract);
  case Instruction::Mul:
    return plain(Kind::multiply);
  case Instruction::And:
    return plain(Kind::bit_and);
  case Instruction::SDiv:
  case Instruction::UDiv:
    return plain(Kind::divide, operation.getOpcode() == Instruction::SDiv);
  case Instruction::SRem:
  case Instruction::URem:
    return plain(Kind::remainder, operation.getOpcode() == Instruction::SRem);
  case Instruction::Shl:
    return by_power(Kind::multiply);
  case Instruction::LShr:
    return by_power(Kind::divide);
  default:
    return {};
  }
}

Term TermWriter::describe_call(CallInst& call) {
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&call)) {
    Value &left = *extreme->getLHS(), &right = *extreme->getRHS();
    return {.kind = Kind::choice,
            .operands = {of(left), of(right)},
            .test = test_of(extreme->getPredicate(), left, right)};
  }
  const std::optional<Primitive> primitive = primitive_of(call);
  if (!primitive || kind_of(*primitive) == Kind::unknown)
    return {};
  return {.kind = kind_of(*primitive),
          .value = cast<ConstantInt>(call.getArgOperand(0))->getSExtValue()};
}

Term TermWriter::describe_phi(PHINode& phi) {
  if (loops_.isLoopHeader(phi.getParent()))
    return describe_counter(phi, *loops_.getLoopFor(phi.getParent()));
  if (phi.getNumIncomingValues() != 2)
    return {};
  if (const BranchInst* branch = branch_above(*phi.getParent(), dominators_))
    for (const unsigned first : {0, 1})
      if (dominators_.dominates(edge_of(*branch, true), phi.getOperandUse(first)) &&
          dominators_.dominates(edge_of(*branch, false), phi.getOperandUse(1 - first)))
        return choice(branch->getCondition(), *phi.getOperand(first), *phi.getOperand(1 - first));
  return choice(nullptr, *phi.getOperand(0), *phi.getOperand(1));
}

Term TermWriter::describe_counter(PHINode& phi, const Loop& loop) {
  const std::optional<CountedLoop> counted = as_counted(phi, loop);
  if (!counted)
    return {};
  // Elsewhere, the value that fails the test is seen too.
  const auto is_after_test = [&](const User* user) {
    const BasicBlock* const block = cast<Instruction>(user)->getParent();
    return user == counted->test || (loop.contains(block) && block != loop.getHeader());
  };
  const CmpInst::Predicate predicate = counted->test->getPredicate();
  const auto* const step = dyn_cast<ConstantInt>(counted->step);
  if (!step || step->getType() != phi.getType() || step->getSExtValue() <= 0 ||
      counted->test->getOperand(0) != &phi || !counted->test->hasOneUse() ||
      !(ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate)) ||
      !all_of(phi.users(), is_after_test))
    return {};
  return {.kind = Kind::counter,
          .value = step->getSExtValue(),
          .test = test_of(predicate, *counted->start, *counted->test->getOperand(1))};
}

Term TermWriter::choice(Value* condition, Value& if_true, Value& if_false) {
  Term term{.kind = Kind::choice, .operands = {of(if_true), of(if_false)}};
  if (const auto* test = dyn_cast_if_present<ICmpInst>(condition); test && !may_test_counter(*test))
    term.test = test_of(test->getPredicate(), *test->getOperand(0), *test->getOperand(1));
  return term;
}

std::optional<Test> TermWriter::test_of(CmpInst::Predicate predicate, Value& left, Value& right) {
  if (!is_plain_integer(left))
    return std::nullopt;
  if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate))
    return test_of(CmpInst::getSwappedPredicate(predicate), right, left);
  const Test::Relation relation = predicate == CmpInst::ICMP_EQ   ? Test::Relation::equal
                                  : predicate == CmpInst::ICMP_NE ? Test::Relation::unequal
                                  : ICmpInst::isLT(predicate)     ? Test::Relation::less
                                                                  : Test::Relation::at_most;
  return Test{of(left), of(right), relation, !CmpInst::isUnsigned(predicate)};
}

uint32_t TermWriter::offset_of(Value& pointer, const Value& base) {
  const DataLayout& layout = dominators_.getRoot()->getDataLayout();
  SmallMapVector<Value*, APInt, 4> indices;
  APInt fixed(64, 0);
  Value* next = &pointer;
  while (isa<AddrSpaceCastInst, GetElementPtrInst>(next)) {
    const auto* const step = dyn_cast<GetElementPtrInst>(next);
    if (step && !step->collectOffset(layout, 64, indices, fixed))
      return unknown(64);
    next = cast<Instruction>(next)->getOperand(0);
  }
  if (next != &base)
    return unknown(64);
  uint32_t sum = constant(fixed.getSExtValue(), 64);
  for (const auto& [index, scale] : indices) {
    const uint32_t wide = add({.kind = Kind::extend, .is_signed = true, .operands = {of(*index)}});
    const uint32_t bytes =
        add({.kind = Kind::multiply, .operands = {wide, constant(scale.getSExtValue(), 64)}});
    sum = add({.kind = Kind::add, .operands = {sum, bytes}});
  }
  return sum;
}

void TermWriter::add_guards(Value& condition, bool holds, std::vector<Test>& guards) {
  Value *first = nullptr, *second = nullptr;
  if (guards.size() >= most_guards || depth_ > most_guards / 2)
    return;
  ++depth_;
  if (holds ? match(&condition, m_LogicalAnd(m_Value(first), m_Value(second)))
            : match(&condition, m_LogicalOr(m_Value(first), m_Value(second)))) {
    add_guards(*first, holds, guards);
    add_guards(*second, holds, guards);
  } else if (const auto* comparison = dyn_cast<ICmpInst>(&condition);
             comparison && (holds || !may_test_counter(*comparison))) {
    const std::optional<Test> test =
        test_of(holds ? comparison->getPredicate() : comparison->getInversePredicate(),
                *comparison->getOperand(0), *comparison->getOperand(1));
    if (test && (follows_ids(test->left) || follows_ids(test->right)))
      guards.push_back(*test);
  }
  --depth_;
}

std::vector<Test> TermWriter::guards_of(const BasicBlock& block) {
  std::vector<Test> guards;
  for (const DomTreeNode* node = dominators_.getNode(&block); node; node = node->getIDom())
    if (const BranchInst* branch = branch_above(*node->getBlock(), dominators_))
      for (const bool taken : {true, false})
        if (dominators_.dominates(edge_of(*branch, taken), &block))
          add_guards(*branch->getCondition(), taken, guards);
  return guards;
}

} // namespace weft::compiler::chains

// Random formulas: what the chains' analysis says of them, against each work-item's own arithmetic.
#include "artifact/evaluation.hpp"
#include "runtime/chains/footprints.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

namespace weft::chains {
namespace {

using Kind = Term::Kind;

constexpr Interval buffer{1ULL << 40, 1ULL << 41};

/// Terms of 8 bits, which wrap often, and one access at the last of them.
class Formula {
public:
  Formula(std::mt19937& random, const Range& range) : random_(random), range_(range) {
    for (const Kind kind : {Kind::global_id, Kind::local_id, Kind::group_id, Kind::local_size})
      for (const int axis : {0, 1})
        add({.kind = Kind::truncate, .bits = 8, .operands = {add({.kind = kind, .value = axis})}});
    for (unsigned count = 1 + below(5); count > 0; --count)
      add_operation();
    const uint32_t index =
        add({.kind = Kind::extend, .is_signed = below(2) == 0, .operands = {any(1)}});
    const uint32_t offset = add({.kind = Kind::add, .operands = {index, constant(128, 64)}});
    reach.touches.push_back({.offset = offset, .size = 1 + below(8) / 7, .writes = true});
    for (unsigned count = below(3); count > 0; --count)
      reach.touches[0].guards.push_back(any_test());
  }

  /// None if the work-item makes no access.
  std::optional<int64_t> offset_in(const Size3& index) {
    values_.clear();
    for (const Term& term : reach.terms)
      values_.push_back(term.bits == 8 ? static_cast<int8_t>(compute(term, index))
                                       : compute(term, index));
    const Touch& touch = reach.touches[0];
    const bool runs =
        std::ranges::all_of(touch.guards, [&](const auto& test) { return holds(test); });
    return runs ? std::optional(values_[touch.offset]) : std::nullopt;
  }

  Reach reach;

private:
  unsigned below(size_t limit) { return random_() % limit; }

  uint32_t add(const Term& term) {
    reach.terms.push_back(term);
    if (term.bits == 8)
      narrow_.push_back(reach.terms.size() - 1);
    return reach.terms.size() - 1;
  }

  uint32_t constant(int64_t value, uint8_t bits = 8) {
    return add({.kind = Kind::constant, .bits = bits, .value = value});
  }

  /// One of the latest terms, or else one of the first.
  uint32_t any(size_t latest = 3) {
    return latest == 1 || below(2) ? narrow_[narrow_.size() - 1 - below(latest)]
                                   : narrow_[below(below(2) ? 2 : 8)];
  }

  uint32_t any_or_constant() {
    return below(3) == 0 ? any()
                         : constant(static_cast<int8_t>(below(4) ? below(9) - 1 : below(256)));
  }

  weft::Test any_test() {
    const weft::Test test{any(), any_or_constant(), static_cast<weft::Test::Relation>(below(4)),
                          below(2) == 0};
    return below(2) ? test : test.negated();
  }

  void add_operation() {
    constexpr std::array kinds{Kind::add,      Kind::add,    Kind::subtract,
                               Kind::multiply, Kind::divide, Kind::remainder,
                               Kind::bit_and,  Kind::choice, Kind::choice};
    Term term{.kind = kinds[below(kinds.size())],
              .bits = 8,
              .is_signed = below(2) == 0,
              .operands = {any(), any_or_constant()}};
    if (term.kind == Kind::choice)
      term.test = any_test();
    if (term.kind == Kind::choice && below(2) == 0) // As min and max are written.
      term.operands = below(2) ? std::array{term.test->left, term.test->right}
                               : std::array{term.test->right, term.test->left};
    add(term);
  }

  int64_t read(uint32_t term, bool is_signed) const {
    return is_signed ? values_[term] : values_[term] & 255;
  }

  bool holds(const weft::Test& test) const {
    const int64_t left = read(test.left, test.is_signed), right = read(test.right, test.is_signed);
    return std::array{left < right, left <= right, left == right,
                      left != right}[static_cast<size_t>(test.relation)];
  }

  int64_t ask(Kind kind, size_t axis, uint64_t index) const {
    const uint64_t local = range_.local[axis], first = index / local * local;
    return static_cast<int64_t>(kind == Kind::global_id  ? index + range_.offset[axis]
                                : kind == Kind::local_id ? index - first
                                : kind == Kind::group_id
                                    ? index / local
                                    : std::min(local, range_.global[axis] - first));
  }

  int64_t compute(const Term& term, const Size3& index) const {
    if (term.kind < Kind::add)
      return term.kind == Kind::constant ? term.value
                                         : ask(term.kind, term.value, index[term.value]);
    const bool is_signed = term.is_signed || term.kind < Kind::divide;
    const int64_t a = read(term.operands[0], is_signed), b = read(term.operands[1], is_signed);
    switch (term.kind) {
    case Kind::add:
      return a + b;
    case Kind::subtract:
      return a - b;
    case Kind::multiply:
      return a * b;
    case Kind::divide:
      return b == 0 ? 0 : a / b;
    case Kind::remainder:
      return b == 0 ? 0 : a % b;
    case Kind::bit_and:
      return a & b;
    default:
      return term.test && !holds(*term.test) ? b : a;
    }
  }

  std::mt19937& random_;
  const Range& range_;
  std::vector<uint32_t> narrow_;
  std::vector<int64_t> values_;
};

/// For each byte, the work-items that touch it.
std::multimap<Address, Size3> touchers_of(Formula& formula, const Range& range) {
  std::multimap<Address, Size3> touchers;
  for (uint64_t y = 0; y < range.global[1]; ++y)
    for (uint64_t x = 0; x < range.global[0]; ++x)
      if (const std::optional<int64_t> offset = formula.offset_in({x, y, 0}))
        for (uint32_t byte = 0; byte < formula.reach.touches[0].size; ++byte)
          touchers.emplace(buffer.begin + *offset + byte, Size3{x, y, 0});
  return touchers;
}

Range any_range(std::mt19937& random) {
  return {.offset = {random() % 4 == 0 ? random() % 200 : 0, 0, 0},
          .global = {2 + random() % 20, 1 + random() % 4 / 2 * 2, 1},
          .local = {1 + random() % 4, 1 + random() % 2, 1}};
}

TEST(Footprints, HaveLimitsThatNoWorkItemPasses) {
  std::mt19937 random(2);
  int tight = 0;
  for (int round = 0; round < 10'000; ++round) {
    const Range range = any_range(random);
    Formula formula(random, range);
    const KernelInfo kernel;
    Bounds limits{1, 0};
    Evaluation(formula.reach.terms, kernel, range, {}, items_of(range), Evaluation::Keep::limits)
        .for_each(formula.reach.touches, [&](const Touch& touch, const Evaluation& values) {
          limits = values.exact(touch.offset, true).over(values.items());
          limits.high += touch.size - 1;
        });
    const auto touchers = touchers_of(formula, range);
    if (touchers.empty())
      continue;
    const Bounds touched{touchers.begin()->first - buffer.begin,
                         touchers.rbegin()->first - buffer.begin};
    ASSERT_TRUE(limits.hull(touched) == limits) << round;
    tight += limits == touched;
  }
  EXPECT_GT(tight, 2000);
}

TEST(Footprints, HoldForEveryWorkItem) {
  std::mt19937 random(1);
  int conflicts = 0, in_one_item = 0, near = 0;
  for (int round = 0; round < 10'000; ++round) {
    const Range range = any_range(random);
    std::vector<Footprint> prints;
    std::vector<std::multimap<Address, Size3>> touchers;
    for (int side = 0; side < 2; ++side) {
      Formula formula(random, range);
      const auto found = find_footprints(formula.reach, {}, {.range = range}, {&buffer, 1});
      const std::vector<Footprint> list = found.value_or(Footprints{}).list;
      touchers.push_back(touchers_of(formula, range));
      ASSERT_TRUE(!list.empty() || touchers.back().empty()) << round;
      prints.insert(prints.end(), list.begin(), list.end());
    }
    if (prints.size() < 2)
      continue;
    const bool is_own = meet_in_one_item(prints[0], prints[1]);
    const uint64_t rows = distance(prints[0], prints[1], 0).value_or(UINT64_MAX);
    bool meet = false;
    for (const auto& [address, first] : touchers[0])
      for (auto [other, end] = touchers[1].equal_range(address); other != end; ++other) {
        meet = true;
        ASSERT_TRUE(conflict(prints[0], prints[1])) << round;
        ASSERT_TRUE(!is_own || first == other->second) << round;
        ASSERT_LE(std::max(first[0], other->second[0]) - std::min(first[0], other->second[0]), rows)
            << round;
      }
    conflicts += meet;
    in_one_item += meet && is_own;
    near += meet && rows < 4;
  }
  EXPECT_GT(conflicts, 1000);
  EXPECT_GT(in_one_item, 5);
  EXPECT_GT(near, 20);
}

} // namespace
} // namespace weft::chains

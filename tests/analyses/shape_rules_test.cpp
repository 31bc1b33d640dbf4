// Each rule on 8-bit integers: for every base, every number of known bits, every constant, and many
// patterns of offsets, against arithmetic lane by lane.
#include "compiler/cpu/analysis/shape_rules.hpp"

#include <gtest/gtest.h>

#include <random>

namespace weft::compiler::cpu::rules {
namespace {

constexpr Domain bytes{.lanes = 4, .bits = 8};

std::vector<Offsets> patterns() {
  std::vector<Offsets> all{{0, 0, 1, 1},   {0, 1, 0, 1},       {0, -1, 2, 1},
                           {0, 1, -2, -1}, {0, -128, 0, -128}, {0, 0, 0, 127}};
  for (const int stride : {1, -1, 2, -2, 3, 4, 8, 16, -16, 32, 42, 64})
    all.push_back({0, stride, static_cast<int8_t>(2 * stride), static_cast<int8_t>(3 * stride)});
  std::mt19937 random(1);
  for (const unsigned spread : {4, 8, 16, 64, 256, 256}) {
    const auto next = [&] { return static_cast<int64_t>(random() % spread) - spread / 2; };
    all.push_back({0, next(), next(), 1});
  }
  return all;
}

/// Every exact shape with these offsets, as the rules themselves would make it.
std::vector<Shape> shapes_with(const Offsets& offsets) {
  std::vector<Shape> shapes;
  for (unsigned known = 0; known <= bytes.bits; ++known)
    for (unsigned residue = 0; residue < 1U << known; ++residue) {
      shapes.push_back(shared(bytes.bits, known, residue));
      shapes.back().offsets = offsets;
    }
  return shapes;
}

template <class Visit>
void for_each_base(const Shape& shape, Visit visit) {
  for (unsigned base = shape.residue; base < 256; base += 1U << shape.known_bits)
    visit(base);
}

std::string text_of(const Shape& shape) {
  return testing::PrintToString(shape.offsets) + " from " + std::to_string(shape.residue) +
         " modulo 2^" + std::to_string(shape.known_bits);
}

class Rules : public testing::Test {
protected:
  /// Holds an exact result against its base and a lane's value, both of `bits`.
  void expect_lane(const Shape& result, unsigned bits, uint64_t base, unsigned lane, uint64_t value,
                   const Shape& operand, int detail) {
    const uint64_t all = (uint64_t{1} << bits) - 1, known = (uint64_t{1} << result.known_bits) - 1;
    ++checked;
    if (((base + result.offset(lane) - value) & all) == 0 && (base & known) == result.residue &&
        result.known_bits < bits)
      return;
    if (!HasFailure())
      ADD_FAILURE() << text_of(operand) << " with " << detail << " gives " << text_of(result)
                    << ", but lane " << lane << " has " << (value & all) << " where the base is "
                    << (base & all);
  }

  template <class Rule, class Operation>
  void try_with_constants(int count, Rule rule, Operation operation) {
    for (const Offsets& offsets : patterns())
      for (const Shape& shape : shapes_with(offsets))
        for (int constant = 0; constant < count; ++constant)
          if (const Shape result = rule(shape, constant); result.is_exact())
            for_each_base(shape, [&](uint8_t base) {
              for (unsigned lane = 0; lane < bytes.lanes; ++lane)
                expect_lane(result, 8, operation(base, constant), lane,
                            operation(base + offsets[lane], constant), shape, constant);
            });
  }

  void TearDown() override { EXPECT_GT(checked, 10'000U) << "the rule is seldom exact"; }

  uint64_t checked = 0;
};

TEST_F(Rules, Multiples) {
  try_with_constants(
      256, [](const Shape& shape, int factor) { return multiple(bytes, shape, factor); },
      [](uint8_t value, int factor) { return value * factor; });
}

TEST_F(Rules, Conjunctions) {
  try_with_constants(
      256,
      [](const Shape& shape, int bits) {
        return bitwise(bytes, Bitwise::conjunction, shape, bits);
      },
      [](uint8_t value, int bits) { return value & bits; });
}

TEST_F(Rules, Disjunctions) {
  try_with_constants(
      256,
      [](const Shape& shape, int bits) {
        return bitwise(bytes, Bitwise::disjunction, shape, bits);
      },
      [](uint8_t value, int bits) { return value | bits; });
}

TEST_F(Rules, Exclusions) {
  try_with_constants(
      256,
      [](const Shape& shape, int bits) { return bitwise(bytes, Bitwise::exclusion, shape, bits); },
      [](uint8_t value, int bits) { return value ^ bits; });
}

TEST_F(Rules, RightShifts) {
  const auto rule = [](const Shape& shape, int count) { return shift_right(bytes, shape, count); };
  try_with_constants(8, rule, [](uint8_t value, int count) { return value >> count; });
  try_with_constants(8, rule,
                     [](uint8_t value, int count) { return static_cast<int8_t>(value) >> count; });
}

TEST_F(Rules, Truncations) {
  for (const Offsets& offsets : patterns())
    for (const Shape& shape : shapes_with(offsets))
      for (unsigned bits = 1; bits < 8; ++bits) {
        const Shape result = multiple({bytes.lanes, bits}, shape, 1);
        for_each_base(shape, [&](uint8_t base) {
          for (unsigned lane = 0; lane < bytes.lanes; ++lane)
            expect_lane(result, bits, base, lane, base + offsets[lane], shape, bits);
        });
      }
}

TEST_F(Rules, SumsAndDifferences) {
  std::vector<Offsets> all = patterns();
  all.emplace_back();
  std::mt19937 random(2);
  for (const Offsets& first_offsets : all)
    for (const Offsets& second_offsets : all) {
      const std::vector<Shape> seconds = shapes_with(second_offsets);
      for (const Shape& first : shapes_with(first_offsets)) {
        const Shape& second = seconds[random() % (random() % 2 == 0 ? 16 : seconds.size())];
        const int factor = std::array{1, -1, 4, 12}.at(random() % 4);
        const Shape result = sum(bytes, first, second, factor);
        for_each_base(first, [&](uint8_t a) {
          for_each_base(second, [&](uint8_t b) {
            for (unsigned lane = 0; lane < bytes.lanes; ++lane)
              expect_lane(result, 8, a + b * factor, lane,
                          a + first.offset(lane) + (b + second.offset(lane)) * factor, first,
                          factor);
          });
        });
      }
    }
}

// Only the lanes within the range are running, so the first may be idle and anywhere.
TEST_F(Rules, Extensions) {
  constexpr std::array ends{-128, -127, -125, -100, -64, -4, -1, 0, 1, 3, 63, 100, 124, 125, 127};
  for (const Offsets& offsets : patterns())
    for (const Shape& shape : shapes_with(offsets))
      for (const int low : ends)
        for (const int high : ends)
          for (const Sign sign : {Sign::none, Sign::kept}) {
            const Shape result = extension(bytes, sign, shape, {low, high});
            if (low > high || !result.is_exact())
              continue;
            const auto extend = [](uint8_t value, bool with_sign) {
              return with_sign ? int{static_cast<int8_t>(value)} : int{value};
            };
            for_each_base(shape, [&](uint8_t base) {
              for (unsigned lane = 0; lane < bytes.lanes; ++lane)
                if (const auto value = static_cast<int8_t>(base + offsets[lane]);
                    value >= low && value <= high)
                  expect_lane(result, 32, extend(base, sign == Sign::kept || !is_aligned(shape)),
                              lane, extend(value, sign == Sign::kept), shape, low);
            });
          }
}

TEST_F(Rules, Joins) {
  const Offsets offsets{0, 1, 2, 3};
  for (const Shape& first : shapes_with(offsets)) {
    for (const Shape& second : shapes_with(offsets)) {
      const Shape both = join(first, second);
      ASSERT_EQ(both, join(second, first));
      for_each_base(first,
                    [&](uint8_t base) { expect_lane(both, 8, base, 3, base + 3, first, 0); });
    }
    EXPECT_EQ(join(first, {}), first);
    EXPECT_EQ(join(first, guess(offsets)).kind, Shape::guessed);
    EXPECT_EQ(join(first, {.kind = Shape::exact, .offsets = {0, 2, 4, 6}}).kind, Shape::varying);
  }
}

TEST(Precision, IdsThatAreCutUpStayExact) {
  constexpr Domain words{.lanes = 4, .bits = 32};
  const Shape id{.kind = Shape::exact, .known_bits = 2, .offsets = {0, 1, 2, 3}};
  EXPECT_TRUE(shift_right(words, id, 2).is_uniform());
  EXPECT_EQ(bitwise(words, Bitwise::exclusion, id, 1).offsets, (Offsets{0, -1, 2, 1}));
  const Shape before = sum(words, id, shared(32, 32, 1), -1);
  EXPECT_TRUE(extension(words, Sign::none, before, {0, 1000}).is_exact());
  EXPECT_EQ(extension(words, Sign::kept, before, {INT32_MIN, INT32_MAX}).kind, Shape::guessed);
}

} // namespace
} // namespace weft::compiler::cpu::rules

#include "runtime/code/variant_policy.hpp"

#include <gtest/gtest.h>

#include <random>

namespace weft {
namespace {

constexpr uint64_t compile_ns = 1000;

class Variants : public testing::Test {
protected:
  /// Returns the variant that the launch gets.
  Variant launch(const Variant& facts, std::array<uint32_t, 2> integers = {}) {
    std::optional<size_t> index = policy.choose(facts, std::as_bytes(std::span(integers)));
    if (!index) {
      ++compiles;
      index = policy.add(policy.next_for(facts), false);
    }
    return policy.variant(*index);
  }

  static Variant usual(uint32_t local) {
    return {.local_size = {local, 1, 1}, .facts = usual_facts(Share::most)};
  }

  KernelInfo kernel{.arguments = {{.offset = 0, .size = 4, .is_integer = true},
                                  {.offset = 4, .size = 4, .is_integer = true},
                                  {.kind = ArgumentInfo::Kind::sampler}}};
  VariantPolicy policy{kernel, compile_ns, true};
  size_t compiles = 0;
};

TEST_F(Variants, TheFirstLaunchesGetExactCode) {
  for (int round = 0; round < 2; ++round)
    for (uint32_t local = 1; local <= VariantPolicy::exact_limit; ++local)
      EXPECT_EQ(launch(usual(local)), usual(local));
  EXPECT_EQ(compiles, VariantPolicy::exact_limit);
}

TEST_F(Variants, ARunOfNewSizesLosesOnlyTheSize) {
  for (uint32_t local = 1; local < 1000; ++local)
    launch(usual(local), {local, local});
  Variant expected = usual(1);
  expected.local_size = {};
  EXPECT_EQ(launch(usual(1000)), expected);
  EXPECT_EQ(compiles, VariantPolicy::exact_limit + 1);
}

TEST_F(Variants, CodeNeverReliesOnWhatIsFalse) {
  std::mt19937 random(2);
  for (int step = 0; step < 2000; ++step) {
    Variant facts = usual(1 + random() % 8);
    facts.facts = {};
    for (const FactRow& row : fact_table())
      if (random() % (row.share == Share::most ? 6 : 64) != 0)
        facts.facts.add(row.fact);
    facts.known_arguments = {{2, random() % 3}};
    const Variant got = launch(facts);
    ASSERT_TRUE(got.local_size[0] == 0 || got.local_size == facts.local_size);
    ASSERT_TRUE(got.known_arguments.empty() || got.known_arguments == facts.known_arguments);
    for (const FactRow& row : fact_table())
      ASSERT_LE(got.has(row.fact), facts.has(row.fact)) << row.name;
  }
  EXPECT_LE(compiles, VariantPolicy::waited_limit);
}

TEST_F(Variants, AHotKernelEarnsItsSteadyIntegers) {
  for (uint32_t step = 0; step < 5; ++step)
    launch(usual(8), {7, step});
  policy.credit(compile_ns);
  EXPECT_FALSE(policy.earn(usual(8)));

  policy.credit(100 * compile_ns);
  Variant expected = usual(8);
  expected.known_arguments = {{0, 7}};
  ASSERT_EQ(policy.earn(usual(8)), expected);
  EXPECT_FALSE(policy.earn(usual(8))) << "it has cooled down";

  policy.add(expected, true);
  EXPECT_EQ(launch(usual(8), {7, 9}), expected);
  EXPECT_EQ(policy.sample_weight(), 0U) << "there is nothing left to gain";
  EXPECT_EQ(launch(usual(8), {8, 9}), usual(8));
  EXPECT_EQ(compiles, 1U);
}

TEST(VariantsWithoutIntegers, ExactCodeIsNeverTimed) {
  const KernelInfo kernel{.arguments = {{.offset = 0, .size = 4, .is_integer = true}}};
  VariantPolicy policy(kernel, compile_ns, false);
  const Variant facts{.facts = {Fact::zero_offset}};
  const std::array<std::byte, 4> arguments{};
  policy.add(facts, false);
  for (int launch = 0; launch < 40; ++launch) {
    EXPECT_EQ(policy.choose(facts, arguments), 0U);
    EXPECT_EQ(policy.sample_weight(), 0U);
  }
  policy.credit(100 * compile_ns);
  EXPECT_FALSE(policy.earn(facts));
}

} // namespace
} // namespace weft

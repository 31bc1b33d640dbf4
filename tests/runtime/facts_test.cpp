#include "artifact/facts.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

bool shows(Fact fact, const Range& range, const std::vector<ArgumentMemory>& memories = {}) {
  return observe_facts({range, memories}).has(fact);
}

TEST(Facts, SetsImplyTheirParts) {
  const FactSet both{Fact::zero_offset, Fact::small_ids}, one{Fact::small_ids};
  EXPECT_TRUE(both.implies(one));
  EXPECT_FALSE(one.implies(both));
  EXPECT_EQ(both.common({Fact::small_ids, Fact::small_buffers}), one);
  EXPECT_EQ(both.count(), 2U);
}

TEST(Facts, IdsAreSmallUpToTheLimit) {
  EXPECT_TRUE(shows(Fact::small_ids, {.offset = {0, small_id_limit - 4, 0}, .global = {1, 4, 1}}));
  EXPECT_FALSE(shows(Fact::small_ids, {.offset = {0, small_id_limit - 4, 0}, .global = {1, 5, 1}}));
  EXPECT_TRUE(shows(Fact::zero_offset, {}));
  EXPECT_FALSE(shows(Fact::zero_offset, {.offset = {0, 0, 1}}));
}

TEST(Facts, MemoryOfUnknownSizeIsNotSmall) {
  EXPECT_TRUE(shows(Fact::small_buffers, {}, {{.begin = 64, .end = 64 + small_id_limit}}));
  EXPECT_FALSE(shows(Fact::small_buffers, {}, {{.begin = 64, .end = 65 + small_id_limit}}));
  EXPECT_FALSE(shows(Fact::small_buffers, {}, {{.is_svm = true}}));
}

TEST(Facts, OnlyWrittenMemoryMustBeApart) {
  const ArgumentMemory input{.begin = 0, .end = 100};
  EXPECT_TRUE(shows(Fact::distinct_buffers, {}, {input, input}));
  EXPECT_TRUE(
      shows(Fact::distinct_buffers, {}, {input, {.begin = 100, .end = 200, .written = true}}));
  EXPECT_FALSE(
      shows(Fact::distinct_buffers, {}, {input, {.begin = 99, .end = 200, .written = true}}));
}

} // namespace
} // namespace weft

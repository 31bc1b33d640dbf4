// The kernels that a GPU gets. They are called directly, so that they also run on other devices.
#include "layer.hpp"
#include "seeded.hpp"

#include <weft/stream.hpp>

#include <numeric>

/// x -> factor * x + term. Their composition is associative but not commutative.
struct Line {
  uint32_t factor;
  uint32_t term;
  bool operator==(const Line&) const = default;
};
WEFT_STRUCT(Line, factor, term);

/// Too large for a group of the usual width.
struct Record {
  cl_int16 payload;
  int key;
  int position;
};
WEFT_STRUCT(Record, payload, key, position);

namespace {

using namespace weft;
using Groups = Layer;

// NOLINTBEGIN(performance-unnecessary-value-param): the lambdas are written as users write them

/// Around the ends of a run, a group and a tile, and several tiles.
constexpr std::array<size_t, 9> lengths{1, 2, 14, 255, 257, 3328, 3329, 16385, 70001};

TEST_F(Groups, Reduce) {
  const auto largest = [](auto a, auto b) { return max(a, b); };
  for (const size_t length : lengths)
    for (const size_t rows : {1, 3}) {
      const auto values = random_values(rows * length);
      std::vector<int> sums(rows, 5), most(rows, -2000);
      for (size_t i = 0; i < values.size(); ++i) {
        sums[i / length] += values[i];
        most[i / length] = std::max(most[i / length], values[i] - 1500);
      }
      const Stream stream(values);
      EXPECT_EQ(detail::reduce_in_groups(stream, rows, 5, std::plus<>()).read(), sums) << length;
      EXPECT_EQ(detail::reduce_in_groups(stream - 1500, rows, -2000, largest).read(), most);
    }
}

TEST_F(Groups, ScanInOrder) {
  const auto compose = [](auto first, auto second) {
    first.term = first.term * second.factor + second.term;
    first.factor = first.factor * second.factor;
    return first;
  };
  for (const size_t length : lengths) {
    const auto values = random_values<uint32_t>(length);
    auto lines = table(length, [&](size_t i) { return Line{values[i] | 1, values[i]}; });
    const auto scanned = detail::scan_in_tiles(Stream(lines), compose).read();
    std::partial_sum(lines.begin(), lines.end(), lines.begin(), compose);
    EXPECT_TRUE(scanned == lines) << length;
  }
}

TEST_F(Groups, Filter) {
  for (const size_t length : lengths)
    for (const int least : {-1000, 0, 990, 1001}) {
      auto values = random_values<int16_t>(length);
      const auto kept = detail::filter_in_tiles(Stream(values), [&](auto x) { return x >= least; });
      std::erase_if(values, [&](int x) { return x < least; });
      EXPECT_EQ(kept.read(), values) << length << ' ' << least;
    }
}

TEST_F(Groups, Sort) {
  const auto itself = [](auto x) { return x; };
  for (const size_t length : lengths)
    for (const int limit : {0, 1 << 30}) {
      auto values = random_values(length, limit);
      const Stream stream(values);
      const auto sorted = detail::radix_sort<uint32_t>(stream, itself, true).read();
      EXPECT_EQ(stream.read(), values);
      std::sort(values.begin(), values.end());
      EXPECT_EQ(sorted, values) << length;
    }
}

TEST_F(Groups, HoldLargeElements) {
  constexpr size_t length = 20'011;
  const auto keys = random_values(length, 100);
  auto records = table(length, [&](size_t i) { return Record{{}, keys[i], static_cast<int>(i)}; });
  const Stream stream(records);
  const auto positions = [](const std::vector<Record>& all) {
    return table(all.size(), [&](size_t i) { return all[i].position; });
  };

  const auto add_positions = [](auto first, auto second) {
    second.position = first.position + second.position;
    return second;
  };
  EXPECT_EQ(positions(detail::scan_in_tiles(stream, add_positions).read()),
            table(length, [](size_t i) -> int { return i * (i + 1) / 2; }));
  EXPECT_EQ(positions(detail::reduce_in_groups(stream, 1, Record{}, add_positions).read()),
            std::vector<int>{length * (length - 1) / 2});

  const auto key_of = [](auto record) { return cast<int8_t>(record.key); };
  const Stream sorted = detail::radix_sort<uint64_t>(stream, key_of, true);
  std::sort(records.begin(), records.end(), [](const Record& a, const Record& b) {
    return std::tie(a.key, a.position) < std::tie(b.key, b.position);
  });
  EXPECT_EQ(positions(sorted.read()), positions(records));

  const auto is_odd = [](auto record) { return record.position % 2 == 1; };
  std::erase_if(records, std::not_fn(is_odd));
  EXPECT_EQ(positions(detail::filter_in_tiles(sorted, is_odd).read()), positions(records));
}

// NOLINTEND(performance-unnecessary-value-param)

} // namespace

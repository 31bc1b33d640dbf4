// Each operation against the standard library, on seeded data of awkward lengths.
#include "layer.hpp"
#include "seeded.hpp"

#include <weft/stream.hpp>

#include <cmath>
#include <numeric>

struct Pair {
  int key;
  float weight;
  bool operator==(const Pair&) const = default;
};
WEFT_STRUCT(Pair, key, weight);

struct Body {
  cl_float4 position;
  Pair tag;
};
WEFT_STRUCT(Body, position, tag);

namespace {

using namespace weft;
using Streams = Layer;

// NOLINTBEGIN(performance-unnecessary-value-param): the lambdas are written as users write them

constexpr std::array<size_t, 6> lengths{0, 1, 61, 4099, 16384, 70001};

TEST_F(Streams, MapWithSeveralInputsAndOutputs) {
  for (const size_t length : lengths) {
    const auto a = random_values(length);
    const auto b = random_values<float>(length, 9);
    const auto [sums, roots, signs] = map(
        [](auto x, auto y, auto step) {
          x += step;
          return std::tuple{select(x % 2 == 0 && !(y < 0), x + y, -1), round(sqrt(y * y)), x < 0};
        },
        Stream(a), Stream(b), 3);
    evaluate(sums, roots);
    EXPECT_EQ(sums.read(), table(length, [&](size_t i) {
                return a[i] % 2 && b[i] >= 0 ? a[i] + 3 + b[i] : -1;
              }));
    EXPECT_EQ(roots.read(), table(length, [&](size_t i) { return std::abs(b[i]); }));
    EXPECT_EQ(signs.read(), table(length, [&](size_t i) -> uint8_t { return a[i] < -3; }));
  }
}

TEST_F(Streams, Loop) {
  const auto fibonacci = [](auto n) {
    const auto step = [](auto, auto pair) {
      return std::tuple{get<1>(pair), get<0>(pair) + get<1>(pair)};
    };
    return get<0>(loop(n, std::tuple{0, 1}, step));
  };
  EXPECT_EQ(map(fibonacci, range(7)).read(), (std::vector{0, 1, 1, 2, 3, 5, 8}));
  const auto odd_part = [](auto n) {
    return loop_while(n, [](auto x) { return (x & 1) == 0; }, [](auto x) { return x >> 1; });
  };
  EXPECT_EQ(map(odd_part, range(4, 6, 2)).read(), (std::vector{3, 1, 5, 3}));
}

TEST_F(Streams, HoldStructsAndVectors) {
  const std::vector<Body> bodies{{{{1, 2, 3, 4}}, {7, 0.5F}}};
  const Body moved =
      map(
          [](auto body) {
            body.position =
                body.position * body.tag.weight + Value<cl_float4>(0, 0, 0, body.tag.key);
            body.tag.weight = dot(body.position, cl_float4{{1, 1, 0, 0}}) + abs(-body.position[2]);
            return body;
          },
          Stream(bodies))
          .read()[0];
  EXPECT_EQ(moved.position.s[3], 9);
  EXPECT_EQ(moved.tag, (Pair{7, 3}));
}

TEST_F(Streams, TakeShapes) {
  const auto grid = generate({2, 3, 4, 5}, [](auto a, auto b, auto c, auto d) {
    return cast<int>(((a * 3 + b) * 4 + c) * 5 + d);
  });
  EXPECT_EQ(grid.read(), range(120).read());
  EXPECT_EQ(slice(slice(slice(grid, 3, 1, 5, 3), 2, 3, 4), 0, 1, 2).read(),
            (std::vector{76, 79, 96, 99, 116, 119}));
  const auto outer = range(2, 10, 10).reshape({2, 1}) + range(3);
  EXPECT_EQ(outer.read(), (std::vector{10, 11, 12, 20, 21, 22}));
  EXPECT_EQ(transpose(outer).read(), (std::vector{10, 20, 11, 21, 12, 22}));
  EXPECT_EQ(broadcast(range(2), {2, 2}).read(), (std::vector{0, 1, 0, 1}));
  EXPECT_EQ(stencil([](auto near) { return near(-1, 0) * 100 + near(0, 1); }, outer).read(),
            (std::vector{1011, 1112, 1212, 1021, 1122, 1222}));
  EXPECT_COMPLAINT(outer + range(2), "the shapes {2, 3} and {2} do not match");
  EXPECT_COMPLAINT(slice(outer, 1, 0, 4), "no slice from 0 to 4");
  EXPECT_COMPLAINT(range(-1), "too large");
}

TEST_F(Streams, GatherAndScatter) {
  for (const size_t length : lengths) {
    const auto source = random_values(37), places = random_values(length, 40),
               values = random_values(length);
    EXPECT_EQ(gather(Stream(source), Stream(places)).read(),
              table(length, [&](size_t i) { return source[std::clamp(places[i], 0, 36)]; }));
    std::vector<int> counts = source;
    std::vector<double> most(37);
    for (size_t i = 0; i < length; ++i)
      if (places[i] >= 0 && places[i] < 37) {
        ++counts[places[i]];
        most[places[i]] = std::max<double>(most[places[i]], values[i]);
      }
    EXPECT_EQ(scatter(Stream(source), Stream(places), 1).read(), counts);
    const auto larger = [](auto a, auto b) { return max(a, b); };
    EXPECT_EQ(scatter(range(37, 0.0, 0.0), Stream(places), Stream(values), larger).read(), most);
  }
}

TEST_F(Streams, Reduce) {
  for (const size_t length : lengths) {
    const auto values = random_values(length);
    EXPECT_EQ(reduce(Stream(values), 5), std::accumulate(values.begin(), values.end(), 5));
  }
  for (const Shape& shape : {Shape(3, 70, 5), Shape(2, 130, 300), Shape(2, 0, 3), Shape(3, 600, 1)})
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto values = random_values(shape.size());
      const size_t inner = shape.stride(axis);
      std::vector<int> sums(shape.with(axis, 1).size());
      for (size_t i = 0; i < values.size(); ++i)
        sums[i / inner / shape[axis] * inner + i % inner] += values[i];
      EXPECT_EQ(reduce_axis(Stream(values).reshape(shape), axis).read(), sums)
          << shape.text() << axis;
    }
}

TEST_F(Streams, ScanAndFilter) {
  for (const size_t length : lengths) {
    const auto values = random_values(length, 2);
    std::vector<int> expected(length);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 7);
    EXPECT_EQ(exclusive_scan(Stream(values), 7).read(), expected);
    // This is associative but not commutative.
    std::inclusive_scan(values.begin(), values.end(), expected.begin(),
                        [](int a, int b) { return b ? b : a; });
    EXPECT_EQ(scan(Stream(values), [](auto a, auto b) { return select(b != 0, b, a); }).read(),
              expected);
    for (const int least : {0, 5}) {
      expected = values;
      std::erase_if(expected, [&](int x) { return x < least; });
      EXPECT_EQ(filter(Stream(values), [&](auto x) { return x >= least; }).read(), expected);
    }
  }
}

TEST_F(Streams, Sort) {
  for (const size_t length : lengths) {
    auto reals = random_values<double>(length, 1 << 30);
    const auto sorted = weft::sort(Stream(reals)).read();
    std::sort(reals.begin(), reals.end());
    EXPECT_EQ(sorted, reals);

    const auto keys = random_values(length, 100);
    auto pairs = table(length, [&](size_t i) { return Pair{keys[i], static_cast<float>(i)}; });
    const auto stable =
        sort_by(Stream(pairs), [](auto pair) { return cast<int8_t>(pair.key); }).read();
    std::sort(pairs.begin(), pairs.end(),
              [](Pair a, Pair b) { return std::tie(a.key, a.weight) < std::tie(b.key, b.weight); });
    EXPECT_TRUE(stable == pairs);
  }
}

TEST_F(Streams, DrawRandomNumbers) {
  // Philox's known answer for a counter and key of zero.
  EXPECT_EQ(uniform<uint64_t>(1, 0).read()[0], 0x6cd10df2ff1dae59U);
  constexpr int count = 100'000;
  EXPECT_NEAR(reduce(uniform(count, 1)) / count, 0.5, 0.005);
  const Stream<float> bell = normal(count, 2);
  EXPECT_NEAR(reduce(bell) / count, 0, 0.02);
  EXPECT_NEAR(reduce(bell * bell) / count, 1, 0.02);
}

TEST_F(Streams, FuseChainsWithinBounds) {
  const Stream<int> doubled = range(5) * 2, chain = doubled + 1;
  EXPECT_EQ(reduce(chain), 25);
  EXPECT_TRUE(doubled.node()->data.empty());
  EXPECT_EQ(chain.source(), (range(9) * 7 + 3).source());

  Stream<int> counter = range(3);
  for (int step = 0; step < 300; ++step)
    counter = counter + 1;
  EXPECT_LT(counter.source().size(), 20'000U);
  EXPECT_EQ(counter.read(), (std::vector{300, 301, 302}));

  const auto add_many = [](auto sum) {
    for (int term = 1; term <= 200; ++term)
      sum += term;
    return sum;
  };
  EXPECT_EQ(map(add_many, range(1)).read()[0], 20100);
}

TEST_F(Streams, ReachPastTwoToThe31) {
  constexpr int64_t count = (1LL << 31) + 11;
  EXPECT_EQ(reduce(range<int64_t>(count)), (count - 1) / 2 * count);
}

TEST_F(Streams, SplitAcrossDevices) {
  const auto values = random_values(100'003);
  const auto [got, shares] = split(Stream(values) + range(values.size()), Device::all());
  EXPECT_EQ(got, table(values.size(), [&](size_t i) -> int { return values[i] + i; }));
  EXPECT_EQ(std::accumulate(shares.begin(), shares.end(), size_t{0}), values.size());
  EXPECT_EQ(reduce(Stream(values).on(Device::all().back())), reduce(Stream(values)));
}

// NOLINTEND(performance-unnecessary-value-param)

} // namespace

#include "layer.hpp"

#include <weft/noise.hpp>

#include <cmath>
#include <numeric>

namespace {

namespace noise = weft::noise;

constexpr int side = 256, per_cell = 16;

class Noise : public Layer, public testing::WithParamInterface<int> {
protected:
  /// A square round the origin; in three dimensions, at the height `z`.
  template <class Function>
  static std::vector<float> field(Function function, float z = 0.37F) {
    const auto sample = [&](const auto& row, const auto& column) {
      noise::Point point{(column - side / 2) * (1.0F / per_cell),
                         (row - side / 2) * (1.0F / per_cell)};
      if (GetParam() == 3)
        point.emplace_back(z);
      return function(point);
    };
    return weft::generate({side, side}, sample).read();
  }

  static std::vector<float> gradient(uint32_t seed, float z = 0.37F) {
    return field([&](const auto& point) { return noise::gradient(point, seed); }, z);
  }
};

INSTANTIATE_TEST_SUITE_P(Dimensions, Noise, testing::Values(2, 3));

TEST_P(Noise, GradientIsSmoothCentredAndBounded) {
  const std::vector<float> values = gradient(1);
  const auto [low, high] = std::ranges::minmax(values);
  EXPECT_TRUE(low >= -1 && low < -0.5 && high > 0.5 && high <= 1) << low << ' ' << high;
  EXPECT_NEAR(std::reduce(values.begin(), values.end()) / values.size(), 0, 0.05);
  for (int row = 1; row < side - 1; ++row)
    for (int i = row * side + 1; i < (row + 1) * side - 1; ++i)
      for (const int step : {1, side})
        ASSERT_LT(std::abs(values[i - step] - 2 * values[i] + values[i + step]), 0.1) << i;
}

TEST_P(Noise, GradientIsZeroOnTheLatticeAndFollowsItsSeed) {
  const std::vector<float> values = gradient(1, -3);
  for (int row = 0; row < side; row += per_cell)
    for (int column = 0; column < side; column += per_cell)
      ASSERT_EQ(values[row * side + column], 0);
  EXPECT_EQ(values, gradient(1, -3));
  EXPECT_NE(values, gradient(2, -3));
  EXPECT_EQ(values == gradient(1, 5), GetParam() == 2);
}

TEST_P(Noise, OctavesAreWeightedMeans) {
  const noise::Octaves octaves{.count = 2, .lacunarity = 3, .gain = 0.25F};
  const auto coarse = gradient(7), fine = field([](noise::Point point) {
                                     for (auto& coordinate : point)
                                       coordinate *= 3.0F;
                                     return noise::gradient(point, 8);
                                   });
  const auto fractal = field([&](const auto& point) { return noise::fractal(point, 7, octaves); });
  const auto ridged = field([&](const auto& point) { return noise::ridged(point, 7, octaves); });
  const auto ridge = [](float value) { return 2 * std::pow(1 - std::abs(value), 2) - 1; };
  for (size_t i = 0; i < coarse.size(); ++i) {
    ASSERT_NEAR(fractal[i], (coarse[i] + fine[i] / 4) / 1.25, 1e-4);
    ASSERT_NEAR(ridged[i], (ridge(coarse[i]) + ridge(fine[i]) / 4) / 1.25, 1e-4);
  }
}

TEST_P(Noise, NamesBadArguments) {
  EXPECT_COMPLAINT(field([](const auto& point) { return noise::gradient({point[0]}, 1); }),
                   "2 or 3 coordinates");
  EXPECT_COMPLAINT(field([](const auto& point) { return noise::fractal(point, 1, {.count = 0}); }),
                   "at least one octave");
}

} // namespace

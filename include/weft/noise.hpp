// Coherent noise in two or three dimensions, for use inside a stream's lambda.
#pragma once

#include <weft/stream.hpp>

namespace weft::noise {

/// Two or three coordinates, each below 2^31 in size. Features are about one unit apart.
using Point = std::vector<Value<float>>;

/// Layers of noise, each `lacunarity` times finer and `gain` times as strong as the one before.
struct Octaves {
  int count = 5;
  float lacunarity = 2;
  float gain = 0.5F;
};

namespace detail {

using Bits = Value<uint32_t>;

inline Bits scramble(Bits bits) {
  for (const uint32_t factor : {0x9E3779B1U, 0x85EBCA77U})
    bits = (bits ^ (bits >> literal(15))) * literal(factor);
  return bits ^ (bits >> literal(16));
}

/// How far a ramp in a random direction has risen at `offset`.
inline Value<float> ramp(const Bits& random, const Point& offset) {
  Value<float> rise = 0.0F, square = 0.0F;
  for (size_t axis = 0; axis < offset.size(); ++axis) {
    const auto slope = cast<float>((random >> literal(10 * axis)) & literal(1023U)) - 511.5F;
    rise += slope * offset[axis];
    square += slope * slope;
  }
  return rise * rsqrt(square);
}

/// The weighted mean of layer(point, seed) over the octaves.
template <class Layer>
Value<float> layered(const Point& point, const Bits& seed, const Octaves& octaves, Layer layer) {
  if (octaves.count < 1)
    throw Error(CL_INVALID_VALUE, "noise needs at least one octave");
  const auto add = [&](const auto& octave, const auto& state) {
    const auto& [sum, weights, weight, frequency] = state;
    Point finer;
    for (const Value<float>& coordinate : point)
      finer.push_back(coordinate * frequency);
    return std::tuple{sum + weight * layer(finer, seed + octave), weights + weight,
                      weight * octaves.gain, frequency * octaves.lacunarity};
  };
  const auto totals = loop(octaves.count, std::tuple{0.0F, 0.0F, 1.0F, 1.0F}, add);
  return std::get<0>(totals) / std::get<1>(totals);
}

} // namespace detail

/// Smooth, from -1 to 1, and 0 where all coordinates are whole.
inline Value<float> gradient(const Point& point, const Value<uint32_t>& seed) {
  const size_t rank = point.size();
  if (rank != 2 && rank != 3)
    throw Error(CL_INVALID_VALUE, "noise takes 2 or 3 coordinates, not " + std::to_string(rank));
  std::vector<detail::Bits> cell;
  Point inside;
  for (const Value<float>& coordinate : point) {
    const auto whole = floor(coordinate);
    cell.push_back(cast<uint32_t>(cast<int32_t>(whole)));
    inside.push_back(coordinate - whole);
  }

  const detail::Bits start = detail::scramble(seed);
  std::vector<Value<float>> corners;
  for (uint32_t corner = 0; corner < 1U << rank; ++corner) {
    constexpr uint32_t spread[] = {0x27D4EB2FU, 0x165667B1U, 0xC2B2AE3DU};
    detail::Bits key = start;
    Point offset;
    for (size_t axis = 0; axis < rank; ++axis) {
      const auto side = literal(corner >> axis & 1);
      key += (cell[axis] + side) * literal(spread[axis]);
      offset.push_back(inside[axis] - side);
    }
    corners.push_back(detail::ramp(detail::scramble(key), offset));
  }

  // The blend's first two derivatives vanish at a cell's edges, so that none shows.
  for (size_t axis = 0; axis < rank; ++axis) {
    const Value<float>& t = inside[axis];
    const auto blend = t * t * t * (t * (t * 6.0F - 15.0F) + 10.0F);
    for (size_t pair = 0; pair < corners.size() >> (axis + 1); ++pair)
      corners[pair] = mix(corners[2 * pair], corners[2 * pair + 1], blend);
  }
  // Half a cell's diagonal is the most that the ramps can add up to.
  return corners[0] * (rank == 2 ? 1.4142135F : 1.1547005F);
}

/// Clouds, from -1 to 1.
inline Value<float> fractal(const Point& point, const Value<uint32_t>& seed,
                            const Octaves& octaves = {}) {
  return detail::layered(point, seed, octaves, gradient);
}

/// Mountain ridges, from -1 to 1.
inline Value<float> ridged(const Point& point, const Value<uint32_t>& seed,
                           const Octaves& octaves = {}) {
  return detail::layered(point, seed, octaves, [](const Point& at, const detail::Bits& own_seed) {
    const auto height = 1.0F - fabs(gradient(at, own_seed));
    return 2.0F * height * height - 1.0F;
  });
}

} // namespace weft::noise

// Counter-based random numbers: each depends only on its position and the seed, on every device.
#pragma once

#include <weft/stream/core.hpp>
#include <weft/stream/math.hpp>

#include <limits>

namespace weft {

/// Inside a lambda: 64 random bits, from Philox 2x32 with ten rounds.
inline Value<uint64_t> random_bits(const Value<uint64_t>& counter, const Value<uint32_t>& seed) {
  detail::Trace& trace = detail::Trace::current();
  const std::string low = trace.define("uint", counter.text());
  const std::string high = trace.define("uint", counter.text() + " >> 32");
  trace.line("for (uint turn = 0; turn < 10; ++turn) {");
  const std::string product = trace.define("ulong", "0xD256D193UL * " + low);
  trace.line(low + " = (uint)(" + product + " >> 32) ^ (" + seed.text() +
             " + turn * 0x9E3779B9U) ^ " + high + ';');
  trace.line(high + " = " + product + "; }");
  return detail::compute<uint64_t>("upsample(" + high + ", " + low + ')');
}

/// Integers over their whole range, or real numbers from 0 up to, but not including, 1.
template <Scalar T = float>
Stream<T> uniform(const Shape& shape, uint32_t seed) {
  const auto draw = [&](const auto& position) {
    const Value<uint64_t> bits = random_bits(position, seed);
    if constexpr (std::integral<T>) {
      return cast<T>(bits);
    } else {
      constexpr int digits = std::numeric_limits<T>::digits;
      using Whole = std::conditional_t<std::same_as<T, float>, uint32_t, uint64_t>;
      return cast<T>(cast<Whole>(bits >> literal(64 - digits))) *
             (1 / static_cast<T>(1ULL << digits));
    }
  };
  return generate(shape.size(), draw).reshape(shape);
}

/// Floats with mean 0 and deviation 1. Their last bits may differ between devices.
inline Stream<float> normal(const Shape& shape, uint32_t seed) {
  const auto box_muller = [](const auto& bits) {
    const auto radius = cast<float>(cast<uint32_t>(bits >> literal(40)) + 1) * 0x1p-24F;
    const auto turn = cast<float>(cast<uint32_t>(bits) >> literal(8)) * 0x1p-24F;
    return sqrt(-2.0F * log(radius)) * cos(6.2831853F * turn);
  };
  return map(box_muller, uniform<uint64_t>(shape, seed));
}

} // namespace weft

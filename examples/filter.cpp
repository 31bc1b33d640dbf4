// Filters a PNG with a stencil.
#include "errors.hpp"
#include "picture.hpp"

#include <weft/stream.hpp>

#include <cmath>

namespace {

constexpr const char* usage = "usage: weft-filter blur|sharpen|edges IN.png OUT.png";

using Weights = std::array<std::array<float, 3>, 3>;

const std::map<std::string, Weights> filters{
    {"blur", {{{.0625, .125, .0625}, {.125, .25, .125}, {.0625, .125, .0625}}}},
    {"sharpen", {{{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}}}},
    {"edges", {{{-1, -1, -1}, {-1, 8, -1}, {-1, -1, -1}}}},
};

/// The same code serves a kernel and the host: `near` gives traced pixels or plain ones.
auto convolve(const Weights& weights, const auto& near, const auto& round) {
  auto pixel = near(0, 0) & 0xFF000000U;
  for (const int shift : {0, 8, 16}) {
    decltype(near(0, 0) * 1.0F) sum = 0.5F;
    for (int down = -1; down <= 1; ++down)
      for (int right = -1; right <= 1; ++right)
        sum += weights[down + 1][right + 1] * (near(down, right) >> shift & 255U);
    pixel |= round(sum) << shift;
  }
  return pixel;
}

Picture on_device(const Picture& in, const Weights& weights) {
  const auto round = [](const auto& sum) { return weft::cast<uint32_t>(clamp(sum, 0.0F, 255.0F)); };
  const auto pixels = weft::Stream<uint32_t>(in.pixels).reshape({in.height, in.width});
  const auto filter = [&](const auto& near) { return convolve(weights, near, round); };
  return {in.width, in.height, weft::stencil(filter, pixels).read()};
}

void check(const Picture& in, const Picture& out, const Weights& weights) {
  const auto round = [](float sum) { return static_cast<uint32_t>(std::clamp(sum, 0.0F, 255.0F)); };
  for (int64_t row = 0; row < in.height; ++row)
    for (int64_t column = 0; column < in.width; ++column) {
      const auto near = [&](int down, int right) {
        return in.pixels[std::clamp<int64_t>(row + down, 0, in.height - 1) * in.width +
                         std::clamp<int64_t>(column + right, 0, in.width - 1)];
      };
      if (out.pixels[row * in.width + column] != convolve(weights, near, round))
        throw std::runtime_error("Row " + std::to_string(row) + " differs from the host's.");
    }
}

} // namespace

int main(int argc, char** argv) {
  return reporting_errors([&] {
    if (argc != 4 || !filters.contains(argv[1]))
      throw std::runtime_error(usage);
    const Picture in = Picture::load(argv[2]), out = on_device(in, filters.at(argv[1]));
    check(in, out, filters.at(argv[1]));
    out.save(argv[3]);
    std::printf("Filtered %u by %u pixels on %s\n", in.width, in.height,
                weft::Device().name().c_str());
  });
}

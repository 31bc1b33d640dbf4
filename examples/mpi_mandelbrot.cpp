// Deals the rows of a Mandelbrot set out to MPI ranks like cards, which evens out the slow parts.
//
//   WEFT_DEVICES=auto mpirun -n 4 weft-mpi-mandelbrot [FILE.png]
#include "picture.hpp"
#include "ranks.hpp"

namespace {

constexpr int size = 720, limit = 255;

weft::Value<uint32_t> colour(const weft::Value<float>& real, const weft::Value<float>& imaginary) {
  const auto go_on = [](const auto& state) {
    const auto& [x, y, steps] = state;
    return steps < limit && x * x + y * y <= 4;
  };
  const auto step = [&](const auto& state) {
    const auto& [x, y, steps] = state;
    return std::tuple{x * x - y * y + real, 2 * x * y + imaginary, steps + 1};
  };
  const auto steps = std::get<2>(weft::loop_while(std::tuple{0.0F, 0.0F, 0}, go_on, step));
  const auto glow = weft::cast<uint32_t>(select(steps < limit, min(8 * steps, 255), 0));
  return 0xFF000000U | glow << 16 | (glow * glow >> 8) * 0x101U;
}

void draw(int rank, int ranks, const std::string& path) {
  const int hand = (size + ranks - 1) / ranks;
  const auto pixel = [&](const auto& card, const auto& column) {
    return colour(column * (3.0F / size) - 2.25F, 1.5F - (card * ranks + rank) * (3.0F / size));
  };
  const std::vector<uint32_t> own = weft::generate({hand, size}, pixel).read();

  std::vector<uint32_t> hands(rank == 0 ? own.size() * ranks : 0);
  MPI_Gather(own.data(), hand * size, MPI_UINT32_T, hands.data(), hand * size, MPI_UINT32_T, 0,
             MPI_COMM_WORLD);
  if (rank != 0)
    return;
  Picture picture{size, size, std::vector<uint32_t>(size * size)};
  for (int row = 0; row < size; ++row)
    std::copy_n(&hands[(row % ranks * hand + row / ranks) * size], size,
                &picture.pixels[row * size]);

  const double area = 9.0 * std::ranges::count(picture.pixels, 0xFF000000U) / (size * size);
  if (area < 1.5 || area > 1.56)
    throw std::runtime_error("The set's area should be a little over 1.5.");
  picture.save(path);
  std::printf("The set's area is %.3f. The picture is in %s\n", area, path.c_str());
}

} // namespace

int main(int argc, char** argv) {
  return on_every_rank(
      [&](int rank, int ranks) { draw(rank, ranks, argc > 1 ? argv[1] : "mandelbrot.png"); });
}

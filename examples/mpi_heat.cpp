// Heat spreads over an insulated plate. Each MPI rank keeps a band of rows on its device, with a
// halo row on either side that it gets from its neighbours before each step.
//
//   WEFT_DEVICES=auto mpirun -n 4 weft-mpi-heat [FILE.png]
#include "picture.hpp"
#include "ranks.hpp"

#include <numeric>

namespace {

constexpr int size = 250, steps = 300;

// In whole units, what one cell gains its neighbour loses, so the total stays exactly the same.
constexpr const char* source = R"(
kernel void spread(global int* after, global const int* before) {
  int size = get_global_size(0), column = get_global_id(0);
  int i = (get_global_id(1) + 1) * size + column, own = before[i];
  int left = before[i - (column > 0)], right = before[i + (column < size - 1)];
  after[i] = own + (left - own) / 5 + (right - own) / 5 + (before[i - size] - own) / 5 +
             (before[i + size] - own) / 5;
}
)";

constexpr int hot = 1 << 20;

int first_heat(int row, int column) {
  return (row / 50 + column / 50) % 2 * hot;
}

/// Sends one row to rank `to`, and puts the like row of rank `from` in the halo. At the plate's
/// edge, the halo repeats the row next to it.
void pass_row(const weft::Vector<int>& band, int sent_row, int to, int halo, int edge, int from) {
  constexpr size_t bytes = size * sizeof(int);
  std::array<int, size> sent{}, received{};
  band.read_bytes(received.data(), edge * bytes, bytes).wait();
  band.read_bytes(sent.data(), sent_row * bytes, bytes).wait();
  MPI_Sendrecv(sent.data(), size, MPI_INT, to, 0, received.data(), size, MPI_INT, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  weft::check(clEnqueueWriteBuffer(band.device().queue(), band.raw(), CL_TRUE, halo * bytes, bytes,
                                   received.data(), 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
}

void report(const std::vector<int>& plate, const std::string& path) {
  int64_t expected = 0;
  Picture picture{size, size, {}};
  for (int i = 0; i < size * size; ++i) {
    expected += first_heat(i / size, i % size);
    const uint32_t red = plate[i] * 255 / hot;
    picture.pixels.push_back(0xFF000000U | (255 - red) << 16 | red / 2 << 8 | red);
  }
  if (std::accumulate(plate.begin(), plate.end(), int64_t{0}) != expected)
    throw std::runtime_error("Heat was lost or made.");
  picture.save(path);
  std::printf("After %d steps the centre has %d units. The picture is in %s\n", steps,
              plate[size / 2 * size + size / 2], path.c_str());
}

void simulate(int rank, int ranks, const std::string& path) {
  if (ranks > size)
    throw std::runtime_error("There are more ranks than rows.");
  const int first = rank * size / ranks, rows = (rank + 1) * size / ranks - first;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

  std::vector<int> start((rows + 2) * size);
  for (int i = 0; i < rows * size; ++i)
    start[size + i] = first_heat(first + i / size, i % size);
  weft::Vector<int> band(start), next(start);
  const weft::Kernel spread = weft::Kernel(source).over({size, static_cast<size_t>(rows)});
  for (int step = 0; step < steps; ++step) {
    pass_row(band, rows, below, 0, 1, above);
    pass_row(band, 1, above, rows + 1, rows, below);
    spread(next, band);
    std::swap(band, next);
  }

  std::vector<int> plate(size * size);
  std::copy_n(&band.view()[size], rows * size, &plate[first * size]);
  MPI_Allreduce(MPI_IN_PLACE, plate.data(), size * size, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    report(plate, path);
}

} // namespace

int main(int argc, char** argv) {
  return on_every_rank(
      [&](int rank, int ranks) { simulate(rank, ranks, argc > 1 ? argv[1] : "heat.png"); });
}

// Times chains of simple launches. Run it with WEFT_FUSION=0, or on another platform, to compare.
//   weft-bench-chains [DEVICE]   where DEVICE is part of a device's or platform's name
#include <weft/weft.hpp>

#include <chrono>
#include <cmath>

namespace {

using Floats = weft::Vector<float>;

constexpr const char* source = R"(
  #define EACH(name, code) kernel void name(global float* z, global const float* x, \
      global const float* y, float k, int n) { int i = get_global_id(0); code; }
  EACH(multiply, z[i] = x[i] * y[i])
  EACH(add, z[i] = x[i] + k * y[i])
  EACH(root, z[i] = sqrt(x[i]))
  EACH(diffuse, z[i] = x[i] + k * (x[max(i - 1, 0)] - 2 * x[i] + x[min(i + 1, n - 1)]))
  kernel void relax(global float* z, global const float* x, int n) {
    int column = get_global_id(0), row = get_global_id(1), i = row * n + column;
    bool inside = column > 0 && row > 0 && column < n - 1 && row < n - 1;
    z[i] = inside ? 0.25f * (x[i - 1] + x[i + 1] + x[i - n] + x[i + n]) : x[i];
  })";

class Bench {
public:
  explicit Bench(weft::Device device) : device_(std::move(device)) {}

  void norm(const char* name, size_t n) const {
    const Floats a = filled(n, 2), b = filled(n, 3), c = filled(n, 6), t = filled(n, 0),
                 u = filled(n, 0);
    const weft::Kernel multiply = kernel("multiply"), add = kernel("add");
    weft::Sequence chain;
    chain.add(multiply, t, a, a, 0.0F, n);
    chain.add(multiply, u, b, b, 0.0F, n);
    chain.add(add, t, t, u, 1.0F, n);
    chain.add(multiply, u, c, c, 0.0F, n);
    chain.add(add, t, t, u, 1.0F, n);
    chain.add(kernel("root"), u, t, t, 0.0F, n);
    report(name, chain, 1, u, 7);
  }

  /// The second half of a step undoes the first.
  void steps(const char* name, size_t n, size_t times) const {
    const Floats x = filled(n, 1), v = filled(n, 2), force = filled(n, 3);
    const weft::Kernel add = kernel("add");
    weft::Sequence chain;
    chain.add(add, v, v, force, 0.5F, n);
    chain.add(add, x, x, v, 0.5F, n);
    chain.add(add, x, x, v, -0.5F, n);
    chain.add(add, v, v, force, -0.5F, n);
    report(name, chain, times, x, 1);
  }

  void rod(const char* name, size_t n, size_t times) const {
    const Floats u = filled(n, 5), v = filled(n, 0);
    weft::Sequence chain;
    chain.add(kernel("diffuse"), v, u, u, 0.25F, n);
    chain.add(kernel("diffuse"), u, v, v, 0.25F, n);
    report(name, chain, times, v, 5);
  }

  void plate(const char* name, size_t n, size_t times) const {
    const Floats u = filled(n * n, 5), v = filled(n * n, 0);
    const weft::Kernel relax = kernel("relax").over({n, n}, {16, 16});
    weft::Sequence chain;
    chain.add(relax, v, u, n);
    chain.add(relax, u, v, n);
    report(name, chain, times, v, 5);
  }

private:
  Floats filled(size_t n, float value) const { return Floats(std::vector(n, value), device_); }
  weft::Kernel kernel(const char* name) const {
    return weft::Kernel(source, {.name = name, .device = device_});
  }

  /// The median of the runs in the second half of two seconds.
  static void report(const char* name, const weft::Sequence& chain, size_t times,
                     const Floats& result, float expected) {
    using Clock = std::chrono::steady_clock;
    chain(times).wait();
    std::vector<double> runs;
    for (const auto end = Clock::now() + std::chrono::seconds(2);
         runs.size() < 6 || Clock::now() < end;) {
      const auto start = Clock::now();
      chain(times).wait();
      runs.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    runs.erase(runs.begin(), runs.begin() + std::ssize(runs) / 2);
    std::ranges::sort(runs);
    if (!std::ranges::all_of(result.read(),
                             [&](float value) { return std::abs(value - expected) < 1e-4F; }))
      throw std::runtime_error(std::string(name) + " gave a wrong result");
    std::printf("%-16s %5zu launches %9.3f ms\n", name, times * chain.size(),
                runs[runs.size() / 2]);
  }

  weft::Device device_;
};

} // namespace

int main(int argc, char** argv) try {
  const weft::Device device = argc > 1 ? weft::Device(argv[1]) : weft::Device();
  std::printf("%s: %s\n", device.platform_name().c_str(), device.name().c_str());
  const bool is_gpu = device.is(weft::Kind::gpu);
  const size_t side = is_gpu ? 8192 : 4096;
  const Bench bench(device);
  bench.norm("norm", side * side);
  bench.steps("steps, large", side * side, 3);
  bench.steps("steps, small", 4096, 500);
  bench.rod("rod, small", 4096, 1000);
  bench.plate("plate, large", side, 5);
  bench.plate("plate, small", 128, 500);
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft-bench-chains: %s\n", error.what());
  return 1;
}

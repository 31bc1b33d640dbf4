// Times the streams against Boost.Compute on one device and queue.
//   weft-bench-streams [DEVICE]   where DEVICE is part of a device's or platform's name
#include <weft/stream.hpp>

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/copy_n.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

namespace {

namespace compute = boost::compute;
using Action = std::function<void()>;

double milliseconds(const weft::Device& device, const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  device.finish();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// After a run that builds their kernels, the two take turns for a second and at least five times.
std::pair<double, double> race(const weft::Device& device, const Action& ours,
                               const Action& other) {
  milliseconds(device, ours);
  milliseconds(device, other);
  std::vector<double> first, second;
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (first.size() < 5 || std::chrono::steady_clock::now() < end) {
    first.push_back(milliseconds(device, ours));
    second.push_back(milliseconds(device, other));
  }
  return {median(first), median(second)};
}

void compare_on(const weft::Device& device) {
  constexpr size_t count = 16 << 20;
  const weft::Stream<uint32_t> input = weft::uniform<uint32_t>(count, 1).on(device).vector();
  compute::command_queue queue(device.queue());
  const compute::buffer shared(input.vector().raw());
  const auto begin = compute::make_buffer_iterator<cl_uint>(shared), end = begin + count;
  compute::vector<cl_uint> output(count, queue.get_context());

  std::printf("%s, %zu elements\n%-8s %10s %10s %6s\n", device.name().c_str(), count, "",
              "weft, ms", "other, ms", "ratio");
  const auto row = [&](const char* name, const Action& ours, const Action& other) {
    const auto [first, second] = race(device, ours, other);
    std::printf("%-8s %10.3f %10.3f %6.2f\n", name, first, second, second / first);
  };
  uint32_t sum = 0, other_sum = 1;
  row(
      "reduce", [&] { sum = weft::reduce(input); },
      [&] { compute::reduce(begin, end, &other_sum, queue); });
  if (sum != other_sum)
    throw std::runtime_error("the sums differ");
  // The other fills `output`, and returns the end of what it wrote.
  const auto checked_row = [&](const char* name, const auto& ours, const auto& other) {
    row(name, ours, other);
    std::vector<uint32_t> expected(other() - output.begin());
    compute::copy_n(output.begin(), expected.size(), expected.begin(), queue);
    if (ours().read() != expected)
      throw std::runtime_error(std::string("the results of ") + name + " differ");
  };
  checked_row(
      "scan", [&] { return weft::scan(input); },
      [&] { return compute::inclusive_scan(begin, end, output.begin(), queue); });
  checked_row(
      "filter", [&] { return weft::filter(input, [](const auto& x) { return x > 1U << 31; }); },
      [&] {
        return compute::copy_if(begin, end, output.begin(), compute::lambda::_1 > 1U << 31, queue);
      });
  checked_row(
      "sort", [&] { return weft::sort(input); },
      [&] {
        compute::copy(begin, end, output.begin(), queue);
        compute::sort(output.begin(), output.end(), queue);
        return output.end();
      });

  // Here the other is the same chain with each step stored.
  const auto stored = [](const weft::Stream<uint32_t>& step) {
    return weft::Stream(step.vector());
  };
  row(
      "fused", [&] { weft::reduce((input * 3U + 1U) * 5U); },
      [&] { weft::reduce(stored(stored(stored(input * 3U) + 1U) * 5U)); });
}

} // namespace

int main(int argc, char** argv) try {
  compare_on(argc > 1 ? weft::Device(argv[1]) : weft::Device());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// A SYCL program: it counts how many of some numbers fall in each bin, and checks the result.
//
//   icpx -fsycl -O2 -g sycl.cpp -o weft-sycl
//
// With the argument "overrun" or "race", it makes that mistake for `weft check` to find.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>
#include <string_view>

namespace {

constexpr size_t count = 1 << 16;
constexpr size_t group_size = 128;
constexpr int bins = 16;

struct Mistakes {
  bool overrun;
  bool race;
};

/// The host sets it, and kernels read it without an argument.
sycl::ext::oneapi::experimental::device_global<int> bin_width;

template <sycl::access::address_space space>
void add_to(int& counter, int amount) {
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device, space>(counter) +=
      amount;
}

/// Each work-group counts in local memory, and then adds its counts to the result.
void count_bins(sycl::queue& queue, const int* numbers, int* counts, Mistakes mistakes) {
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> own(bins, commands);
    commands.parallel_for(sycl::nd_range<1>(count, group_size), [=](sycl::nd_item<1> item) {
      const size_t place = item.get_local_id(0);
      if (place < bins)
        own[place] = 0;
      sycl::group_barrier(item.get_group());
      const int number = numbers[item.get_global_id(0) + (mistakes.overrun ? 1 : 0)];
      add_to<sycl::access::address_space::local_space>(own[number / bin_width], 1);
      sycl::group_barrier(item.get_group());
      if (place < bins && mistakes.race)
        counts[place] += own[place];
      else if (place < bins)
        add_to<sycl::access::address_space::global_space>(counts[place], own[place]);
    });
  });
}

/// One sub-group of 16 turns the counts into running totals.
void accumulate(sycl::queue& queue, const int* counts, int* totals) {
  queue.parallel_for(sycl::nd_range<1>(bins, bins),
                     [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(bins)]] {
                       const size_t bin = item.get_global_id(0);
                       totals[bin] = sycl::inclusive_scan_over_group(item.get_sub_group(),
                                                                     counts[bin], sycl::plus<>());
                     });
}

bool run(sycl::queue& queue, Mistakes mistakes) {
  constexpr int limit = 1024, width = limit / bins;
  int* const input = sycl::malloc_host<int>(count, queue);
  int* const numbers = sycl::malloc_device<int>(count, queue);
  int* const counts = sycl::malloc_device<int>(bins, queue);
  int* const totals = sycl::malloc_shared<int>(bins, queue);
  long* const sum = sycl::malloc_shared<long>(1, queue);
  for (size_t i = 0; i < count; ++i)
    input[i] = static_cast<int>(i * i % 1021);
  *sum = 0;

  queue.copy(&width, bin_width);
  queue.copy(input, numbers, count);
  queue.fill(counts, 0, bins);
  count_bins(queue, numbers, counts, mistakes);
  accumulate(queue, counts, totals);
  queue.parallel_for(count, sycl::reduction(sum, sycl::plus<>()),
                     [=](sycl::id<1> i, auto& partial) { partial += numbers[i]; });
  queue.wait_and_throw();

  bool right = *sum == std::accumulate(input, input + count, 0L);
  for (int bin = 0; bin < bins; ++bin)
    right &= totals[bin] ==
             std::count_if(input, input + count, [&](int number) { return number / width <= bin; });
  for (void* memory : std::array<void*, 5>{input, numbers, counts, totals, sum})
    sycl::free(memory, queue);
  return right;
}

} // namespace

int main(int argc, char** argv) try {
  const std::string_view mistake = argc > 1 ? argv[1] : "";
  sycl::queue queue(sycl::property::queue::in_order{});
  const sycl::device device = queue.get_device();
  const bool right = run(queue, {mistake == "overrun", mistake == "race"});
  std::printf("%s: %s counted %zu numbers %s.\n",
              device.get_platform().get_info<sycl::info::platform::name>().c_str(),
              device.get_info<sycl::info::device::name>().c_str(), count,
              right ? "correctly" : "wrongly");
  return right ? 0 : 1;
} catch (const sycl::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

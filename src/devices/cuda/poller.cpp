#include "devices/cuda/poller.hpp"

#include "support/clock.hpp"
#include "support/os/thread.hpp"

#include <algorithm>
#include <thread>

namespace weft::cuda {
namespace {

constexpr uint64_t spin_ns = 4'000'000;
constexpr uint64_t longest_nap_ns = 1'000'000;
/// Waking a thread costs more than a launch, so the poller's own stays up between bursts.
constexpr uint64_t linger_ns = 20'000'000;
constexpr uint64_t background_nap_ns = 100'000;

void nap(uint64_t waited_ns, uint64_t shortest_ns) {
  std::this_thread::sleep_for(
      std::chrono::nanoseconds(std::clamp(waited_ns / 256, shortest_ns, longest_nap_ns)));
}

} // namespace

Poller::Poller(Work work) : work_(std::move(work)) {
  start_thread("weft-gpu", 0, [this] { run(); });
}

void Poller::wake(bool urgent) {
  if (urgent)
    urgent_ = true;
  ++wakes_;
  if (asleep_ && asleep_.exchange(false))
    asleep_.notify_one();
}

void Poller::assist(const std::atomic<int32_t>& status) {
  ++assistants_;
  const uint64_t start = now_ns();
  while (status > 0 && !work_.is_idle()) {
    if (work_.poll(true))
      continue;
    if (const uint64_t waited = now_ns() - start; waited > spin_ns)
      nap(waited, 1);
  }
  --assistants_;
}

void Poller::run() {
  uint64_t last_change = now_ns(), seen_wakes = 0;
  for (;;) {
    const uint64_t wakes = wakes_;
    const bool assisted = assistants_ > 0;
    // Each poll holds up a thread that is submitting, so a run of work that nobody watches is left
    // alone.
    const bool streaming = !urgent_.exchange(false) && wakes != seen_wakes;
    if ((!assisted && work_.poll(false)) || wakes != seen_wakes)
      last_change = now_ns();
    seen_wakes = wakes;

    const uint64_t quiet = now_ns() - last_change;
    if (work_.is_idle()) {
      work_.rest();
      if (quiet > linger_ns) {
        asleep_ = true;
        if (wakes_ == seen_wakes)
          asleep_.wait(true);
        asleep_ = false;
      }
    }
    nap(quiet, assisted || streaming ? longest_nap_ns : background_nap_ns);
  }
}

} // namespace weft::cuda

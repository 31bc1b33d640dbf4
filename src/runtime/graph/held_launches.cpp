#include "runtime/graph/held_launches.hpp"

#include "runtime/graph/convoy.hpp"
#include "support/clock.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

// An idle device waits for half of what the held launches will take, within these limits.
constexpr uint64_t least_patience_ns = 200'000;
constexpr uint64_t most_patience_ns = 2'000'000;
constexpr uint64_t busy_patience_ns = 20'000'000;
/// So long that chains do not depend on how fast the application is.
constexpr uint64_t eager_patience_ns = 500'000'000;

constexpr auto relaxed = std::memory_order_relaxed;

bool is_eager() {
  static const bool eager = settings().fusion == FusionMode::eager;
  return eager;
}

} // namespace

bool HeldLaunches::wants_next() const {
  return burst_.load(relaxed) != 0 || last_burst_was_chain_.load(relaxed) || is_eager();
}

void HeldLaunches::count_launch() {
  burst_.store(burst_.load(relaxed) == 0 ? 1 : 2, relaxed);
}

void HeldLaunches::end_burst() {
  if (const uint8_t length = burst_.load(relaxed); length != 0) {
    last_burst_was_chain_.store(length > 1, relaxed);
    burst_.store(0, relaxed);
  }
}

void HeldLaunches::add(Command& launch, uint64_t expected_ns) {
  if (launches_.empty()) {
    launches_.reserve(Planner::longest_chain);
    since_ns_ = now_ns();
    work_ns_ = 0;
  }
  launches_.push_back(&launch);
  work_ns_ += expected_ns;
  due_ns_.store(since_ns_ + std::clamp(work_ns_ / 2, least_patience_ns, most_patience_ns), relaxed);
}

std::vector<Command*> HeldLaunches::take() {
  due_ns_.store(0, relaxed);
  return std::exchange(launches_, {});
}

bool HeldLaunches::are_due(uint64_t now, bool device_is_busy) const {
  if (is_eager())
    return now >= since_ns_ + eager_patience_ns;
  return now >= (device_is_busy ? since_ns_ + busy_patience_ns : due_ns_.load(relaxed));
}

} // namespace weft

#include "devices/cuda/card_clock.hpp"

#include "support/clock.hpp"

#include <cmath>
#include <utility>

namespace weft::cuda {
namespace {

/// A float holds this to 30 ns.
constexpr uint64_t longest_interval_ns = 500'000'000;

int64_t between_ns(EventHandle first, EventHandle second) {
  float milliseconds = 0;
  driver().cuEventElapsedTime(&milliseconds, first, second);
  return std::llround(milliseconds * 1e6);
}

} // namespace

CardClock::CardClock() : stream_(create_stream()) {
  synchronise();
}

void CardClock::synchronise() {
  const std::lock_guard lock(mutex_);
  if (origin_ && now_ns() - synchronised_ns_ < longest_interval_ns)
    return;
  EventHandle event = events_.record(stream_);
  check(driver().cuEventSynchronize(event), "read its clock");
  origin_ns_ = synchronised_ns_ = now_ns();
  if (EventHandle old = std::exchange(origin_, event))
    events_.give_back(old);
}

Outcome CardClock::read(EventHandle start, EventHandle end) {
  const std::lock_guard lock(mutex_);
  const uint64_t duration = std::max<int64_t>(0, between_ns(start, end));
  const uint64_t end_ns = std::min(origin_ns_ + between_ns(origin_, end), now_ns());
  if (end_ns > origin_ns_ + longest_interval_ns) {
    std::swap(origin_, end);
    origin_ns_ = end_ns;
  }
  events_.give_back(start);
  events_.give_back(end);
  return {.start_ns = end_ns - duration, .end_ns = end_ns};
}

} // namespace weft::cuda

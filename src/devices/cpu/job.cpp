#include "devices/cpu/job.hpp"

#include "support/clock.hpp"
#include "support/error.hpp"

#include <CL/cl.h>

#include <algorithm>

namespace weft::cpu {

void Job::plan(Threads threads, uint64_t units, uint64_t smallest_share) {
  threads_ = threads;
  units_ = units;
  smallest_share_ = std::max<uint64_t>(smallest_share, 1);
}

void Job::begin_timing() {
  if (task_.timed)
    start_ns_ = now_ns();
}

void Job::start() {
  begin_timing();
  task_.started();
}

void Job::advance(Arena& arena, unsigned thread_count) noexcept {
  // Shares shrink towards the end, so that threads finish together even if units differ in cost.
  uint64_t begin = next_.load(std::memory_order_relaxed);
  uint64_t end = 0;
  do {
    if (begin >= units_)
      return;
    const uint64_t left = units_ - begin;
    const uint64_t share = thread_count == 0 ? left : left / (uint64_t{8} * thread_count);
    end = begin + std::min(left, std::max(share, smallest_share_));
  } while (!next_.compare_exchange_weak(begin, end, std::memory_order_relaxed));

  try {
    run(begin, end, arena);
  } catch (const Error& error) {
    fail(error.code(), error.what());
  } catch (const std::exception& error) {
    fail(CL_OUT_OF_HOST_MEMORY, error.what());
  }
}

void Job::fail(int32_t status, const char* message) noexcept {
  next_.store(units_, std::memory_order_relaxed);
  if (status_.exchange(status) == 0)
    std::string_view(message).copy(message_.data(), message_.size() - 1);
}

void Job::finish() noexcept {
  task_.finished({.status = status_.load(std::memory_order_relaxed),
                  .message = message_.data(),
                  .start_ns = start_ns_,
                  .end_ns = task_.timed ? now_ns() : 0});
}

} // namespace weft::cpu

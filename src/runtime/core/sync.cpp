#include "runtime/core/sync.hpp"

#include <climits>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace weft {

void BriefMutex::contend() {
  for (int attempt = 0; attempt < 200; ++attempt) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (mutex_.try_lock())
      return;
  }
  mutex_.lock();
}

void Status::wake() {
  if (has_sleepers_)
    syscall(SYS_futex, &value_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void Status::sleep() {
  if (settled())
    return;
  has_sleepers_ = true;
  for (int32_t seen = value_; seen > 0; seen = value_)
    syscall(SYS_futex, &value_, FUTEX_WAIT_PRIVATE, seen, nullptr);
}

void Status::nap(uint64_t ns) {
  has_sleepers_ = true;
  const timespec time{.tv_sec = static_cast<time_t>(ns / 1'000'000'000),
                      .tv_nsec = static_cast<long>(ns % 1'000'000'000)};
  if (const int32_t seen = value_; seen > 0)
    syscall(SYS_futex, &value_, FUTEX_WAIT_PRIVATE, seen, &time);
}

} // namespace weft

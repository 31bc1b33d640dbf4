#include "runtime/core/sync.hpp"

#include "support/arch/processor.hpp"
#include "support/os/thread.hpp"

#include <algorithm>

namespace weft {

void BriefMutex::contend() {
  for (int attempt = 0; attempt < 200; ++attempt) {
    pause_spinning();
    if (mutex_.try_lock())
      return;
  }
  mutex_.lock();
}

void Status::wake() {
  if (has_sleepers_)
    wake_sleepers(value_);
}

void Status::sleep() {
  if (settled())
    return;
  has_sleepers_ = true;
  for (int32_t seen = value_; seen > 0; seen = value_)
    sleep_on(value_, seen);
}

void Status::nap(uint64_t ns) {
  has_sleepers_ = true;
  if (const int32_t seen = value_; seen > 0)
    sleep_on(value_, seen, std::max<uint64_t>(ns, 1));
}

} // namespace weft

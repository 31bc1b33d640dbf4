#pragma once

#include "devices/cuda/event_pool.hpp"
#include "runtime/device/task.hpp"

namespace weft::cuda {

/// Puts the card's timestamps on the host's clock. CUDA tells only the time between two events, as
/// a float, so they are measured from a recent event whose time on the host is known.
class CardClock {
public:
  CardClock();

  /// Renews that event if it is old. The card must be idle, or this would wait for it.
  void synchronise();

  EventHandle stamp(StreamHandle stream) { return events_.record(stream); }

  /// The times of two stamps that the card has passed. They cannot be used again.
  Outcome read(EventHandle start, EventHandle end);

private:
  EventPool events_{0};
  StreamHandle stream_;
  std::mutex mutex_;
  EventHandle origin_ = nullptr;
  uint64_t origin_ns_ = 0;
  uint64_t synchronised_ns_ = 0;
};

} // namespace weft::cuda

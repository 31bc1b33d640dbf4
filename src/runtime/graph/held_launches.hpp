#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace weft {

class Command;

/// The launches that a queue keeps back, to see what follows them. A burst is the launches between
/// two flushes. Its first launch is held only if the last burst had more, so that a program that
/// waits for each launch is never delayed.
///
/// Methods need the graph's mutex, unless they say otherwise.
class HeldLaunches {
public:
  /// Needs no mutex.
  bool is_empty() const { return due_ns_.load(std::memory_order_relaxed) == 0; }
  size_t size() const { return launches_.size(); }
  Command& first() const { return *launches_.front(); }

  // These three need no mutex, since a race spoils only a guess.
  /// Whether a launch is to be held, if it could gain.
  bool wants_next() const;
  void count_launch();
  void end_burst();

  void add(Command& launch, uint64_t expected_ns);
  std::vector<Command*> take();
  /// Whether they have waited long enough for a flush or for more launches. It costs nothing to
  /// wait while earlier commands keep the device busy.
  bool are_due(uint64_t now, bool device_is_busy) const;

private:
  std::vector<Command*> launches_;
  uint64_t since_ns_ = 0;
  uint64_t work_ns_ = 0;
  std::atomic<uint64_t> due_ns_ = 0;
  std::atomic<uint8_t> burst_ = 0; ///< Its launches so far, up to two
  std::atomic<bool> last_burst_was_chain_ = false;
};

} // namespace weft

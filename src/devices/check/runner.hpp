#pragma once

#include "devices/check/group.hpp"
#include "devices/check/screen/screens.hpp"
#include "support/os/limits.hpp"
#include "support/per_process.hpp"
#include "support/serial_thread.hpp"

namespace weft::check {

/// Carries out the tasks of all the checker's devices, one at a time.
class Runner {
public:
  explicit Runner(unsigned threads) : threads_(threads) {}

  void submit(Task& task, unsigned device) noexcept;

  Memory memory;

private:
  void carry_out(Task& task, unsigned device);
  void run(const Launch& launch, unsigned device);
  /// Whether it found a fault.
  bool run_on_fibers(const LaunchPlan& plan);
  LaunchPlan plan_launch(const Launch& launch, unsigned device);

  const unsigned threads_;
  const std::string no_memory_ =
      "there is not enough memory to check or debug a kernel" + note_on_memory_limit();
  PerProcess<SerialThread> thread_;

  // Only the serving thread uses these.
  Cores cores_;
  Scratch scratch_;
  std::deque<Group> groups_;
  uint64_t next_item_ = 1;
  uint64_t numbering_ = 0;
};

} // namespace weft::check

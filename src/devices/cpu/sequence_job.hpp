#pragma once

#include "devices/cpu/launch_job.hpp"

#include <vector>

namespace weft::cpu {

/// Whether so little work is better done in a SequenceJob than handed to the pool by itself.
bool is_brief(const Launch& launch, const DeviceInfo& device);

/// Brief launches, one after the other. Its units are seats: a thread that takes one stays to the
/// end, and spins between launches. It takes the same share of each, which is in its own cache, and
/// then any that nobody has begun, so that it never waits for a thread that has not come.
class SequenceJob final : public Job {
public:
  SequenceJob(Task& task, const Sequence& sequence, const DeviceInfo& device);

private:
  static constexpr uint64_t most_shares = 32;

  struct alignas(64) Progress {
    std::atomic<uint32_t> begun = 0; ///< A bit for each share
    std::atomic<uint32_t> ended = 0;
  };

  struct Stage {
    Stage(const Launch& launch, const DeviceInfo& device);

    BoundLaunch launch;
    uint32_t shares;
  };

  void run(uint64_t begin, uint64_t end, Arena& arena) override;
  void take_shares(const Stage& stage, Progress& progress, uint64_t seat, Arena& arena);
  bool await(const Stage& stage, const Progress& progress) const;

  std::vector<Stage> stages_;
  std::vector<Progress> progress_; ///< Empty if one thread does all
  std::atomic<bool> failed_ = false;
};

} // namespace weft::cpu

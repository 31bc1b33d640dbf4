#include "devices/cpu/sequence_job.hpp"

#include "support/arch/processor.hpp"

#include <algorithm>
#include <thread>

namespace weft::cpu {
namespace {

// In instructions. A smaller share costs less than the threads' meeting after it, and beside a
// larger one a trip through the pool does not count.
constexpr uint64_t least_share = 6'000;
constexpr uint64_t largest_share = 100'000;

/// A thread that takes longer has probably lost its core, perhaps to the one that waits.
constexpr int spins_before_yield = 256;

} // namespace

bool is_brief(const Launch& launch, const DeviceInfo& device) {
  const auto& kernel = static_cast<const LoadedKernel&>(*launch.executable);
  const Size3& size = launch.range.global;
  const uint64_t steps = size[0] * size[1] * size[2] / kernel.width;
  return kernel.info.item_cost != 0 && !kernel.needs_worker() &&
         steps <= largest_share * std::min(device.compute_units, 32U) / kernel.info.item_cost;
}

SequenceJob::Stage::Stage(const Launch& launch, const DeviceInfo& device)
    : launch(launch, device),
      shares(std::clamp<uint64_t>(
          this->launch.cost() / least_share, 1,
          std::min<uint64_t>({this->launch.units(), device.compute_units, most_shares}))) {}

SequenceJob::SequenceJob(Task& task, const Sequence& sequence, const DeviceInfo& device)
    : Job(task) {
  stages_.reserve(sequence.launches.size());
  uint64_t cost = 0;
  uint32_t seats = 1;
  for (const Launch& launch : sequence.launches) {
    const Stage& stage = stages_.emplace_back(launch, device);
    cost += stage.launch.cost();
    seats = std::max(seats, stage.shares);
  }
  if (seats > 1)
    progress_ = std::vector<Progress>(stages_.size());
  // Each command that ends in another thread moves its memory there.
  plan(cost <= handover_cost * sequence.commands ? Threads::submitting : Threads::waiting, seats,
       1);
}

void SequenceJob::run(uint64_t begin, uint64_t /*end*/, Arena& arena) try {
  for (size_t index = 0; index < stages_.size(); ++index) {
    const Stage& stage = stages_[index];
    if (progress_.empty()) {
      stage.launch.run_units(0, stage.launch.units(), arena);
      continue;
    }
    // The first seat is taken before any other, so each stage has a thread.
    if (begin < stage.shares)
      take_shares(stage, progress_[index], begin, arena);
    if (index + 1 < stages_.size() && !await(stage, progress_[index]))
      return;
  }
} catch (...) {
  failed_ = true;
  throw;
}

void SequenceJob::take_shares(const Stage& stage, Progress& progress, uint64_t seat, Arena& arena) {
  const uint64_t units = stage.launch.units();
  for (uint64_t turn = 0; turn < stage.shares; ++turn) {
    const uint64_t share = (seat + turn) % stage.shares;
    const uint32_t bit = 1U << share;
    if ((progress.begun.load(std::memory_order_relaxed) & bit) != 0 ||
        (progress.begun.fetch_or(bit, std::memory_order_relaxed) & bit) != 0)
      continue;
    stage.launch.run_units(units * share / stage.shares, units * (share + 1) / stage.shares, arena);
    progress.ended.fetch_add(1, std::memory_order_release);
  }
}

bool SequenceJob::await(const Stage& stage, const Progress& progress) const {
  for (int spins = 0; progress.ended.load(std::memory_order_acquire) < stage.shares; ++spins) {
    if (failed_)
      return false;
    if (spins < spins_before_yield)
      pause_spinning();
    else
      std::this_thread::yield();
  }
  return true;
}

} // namespace weft::cpu

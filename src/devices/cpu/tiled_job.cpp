#include "devices/cpu/tiled_job.hpp"

#include <algorithm>
#include <numeric>

namespace weft::cpu {
namespace {

/// More bands even out threads that differ in speed, but each seam is fetched a second time.
constexpr uint64_t most_bands_per_thread = 8;
constexpr uint64_t wanted_band_per_lag = 16;

} // namespace

TiledJob::TiledJob(Task& task, const Sequence& sequence, const DeviceInfo& device)
    : Job(task), axis_(sequence.tiling->axis) {
  uint64_t rows = 0;
  bool needs_worker = false;
  for (const Launch& launch : sequence.launches) {
    BoundLaunch& bound = stages_.emplace_back(BoundLaunch(launch, device), 0).launch;
    bound.keep_in_caches();
    grain_ = std::lcm(grain_, bound.grain(axis_));
    rows = std::max(rows, launch.range.global[axis_]);
    needs_worker |= bound.kernel().needs_worker();
  }
  const std::vector<uint64_t>& lags = sequence.tiling->lags;
  for (size_t index = 1; index < lags.size(); ++index)
    stages_[index].lag = stages_[index - 1].lag + round_up(lags[index] - lags[index - 1], grain_);
  grains_ = divide_up(rows, grain_);
  tile_rows_ = round_up(sequence.tiling->rows, grain_);

  // Two seams must not meet, so a band is at least twice the lag.
  const uint64_t lag = std::max<uint64_t>(stages_.back().lag / grain_, 1),
                 threads = device.compute_units;
  const uint64_t wanted =
      threads *
      std::clamp<uint64_t>(grains_ / threads / lag / wanted_band_per_lag, 1, most_bands_per_thread);
  bands_ = std::clamp<uint64_t>(grains_ / (2 * lag), 1, wanted);
  half_done_ = std::vector<std::atomic<bool>>(bands_);
  plan(needs_worker ? Threads::workers : Threads::waiting, bands_, 1);
}

void TiledJob::run(uint64_t begin, uint64_t end, Arena& arena) {
  for (uint64_t band = begin; band < end; ++band) {
    run_band(band, arena);
    for (const uint64_t seam : {band, band + 1})
      if (seam != 0 && seam != bands_ && half_done_[seam].exchange(true))
        run_seam(seam, arena);
  }
}

void TiledJob::run_band(uint64_t band, Arena& arena) const {
  const uint64_t start = start_of(band), end = start_of(band + 1);
  const bool is_last = band + 1 == bands_;
  for (uint64_t front = start; front < end + (is_last ? stages_.back().lag : 0);
       front += tile_rows_) {
    const uint64_t next = is_last ? front + tile_rows_ : std::min(front + tile_rows_, end);
    for (const auto& [launch, lag] : stages_) {
      const uint64_t first = band == 0 ? 0 : start + lag;
      if (next > first + lag)
        launch.run_rows(axis_, std::max(front, first + lag) - lag, next - lag, arena);
    }
  }
}

void TiledJob::run_seam(uint64_t band, Arena& arena) const {
  for (const auto& [launch, lag] : stages_)
    launch.run_rows(axis_, start_of(band) - lag, start_of(band) + lag, arena);
}

} // namespace weft::cpu

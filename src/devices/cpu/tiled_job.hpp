#pragma once

#include "devices/cpu/launch_job.hpp"

#include <vector>

namespace weft::cpu {

/// Launches that run tile by tile. Its units are bands of rows, and no thread waits for another.
///
/// Within a band, the launches move along together, each behind the first by its lag. Each also
/// stays that far from the band's edges, so a band needs nothing from its neighbours. The thread
/// that ends the second of two neighbours then fills in the seam between them:
///
///     third launch    aaaaaa....bbbbbb
///     second launch   aaaaaaa..bbbbbbb
///     first launch    aaaaaaaabbbbbbbb
class TiledJob final : public Job {
public:
  TiledJob(Task& task, const Sequence& sequence, const DeviceInfo& device);

private:
  struct Stage {
    BoundLaunch launch;
    uint64_t lag;
  };

  void run(uint64_t begin, uint64_t end, Arena& arena) override;
  void run_band(uint64_t band, Arena& arena) const;
  void run_seam(uint64_t band, Arena& arena) const;
  uint64_t start_of(uint64_t band) const { return grains_ * band / bands_ * grain_; }

  std::vector<Stage> stages_;
  size_t axis_;
  uint64_t grain_ = 1; ///< Rows at whose multiples every launch can be cut
  uint64_t grains_ = 0;
  uint64_t tile_rows_ = 0;
  uint64_t bands_ = 1;
  std::vector<std::atomic<bool>> half_done_; ///< For the seam at the start of each band
};

} // namespace weft::cpu

// What a queue has learnt about the chains that it has seen.
#pragma once

#include "runtime/chains/joined_kernel.hpp"

#include <unordered_map>

namespace weft::chains {

/// Launches in a row that could become one kernel, or a launch by itself.
struct Stretch {
  size_t count = 1;
  std::shared_ptr<JoinedKernel> kernel; ///< Null for one launch
  Joining joining;
  bool observes_groups = false;
  std::vector<Footprint> footprints; ///< Of the joined kernel
  std::string obstacle;              ///< Why its first launch is not joined with the one before
};

/// It holds for every chain with the same code, ranges, buffers and steering arguments.
struct Plan {
  std::vector<Stretch> stretches;
  /// For each launch; none if it cannot be tiled.
  std::vector<std::optional<std::vector<Footprint>>> footprints;
  std::vector<bool> repeats;
};

/// Its owner takes care of locking.
class Plans {
public:
  explicit Plans(DeviceHandle& device) : device_(device) {}

  /// Null if the chain is not yet worth studying. The plan lasts until the next call.
  const Plan* find(std::span<const Link* const> chain, bool eager);

private:
  Plan study(std::span<const Link* const> chain, std::span<const Memory* const> abandoned);
  void add_run(const Run& run, std::string obstacle, Plan& plan);

  DeviceHandle& device_;
  std::string key_;
  std::unordered_map<std::string, std::optional<Plan>> plans_;
  std::unordered_map<Bytes, std::shared_ptr<JoinedKernel>> kernels_;
};

} // namespace weft::chains

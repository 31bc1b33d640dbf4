#pragma once

#include "artifact/finding.hpp"
#include "runtime/code/card_bounds.hpp"
#include "runtime/graph/queue.hpp"

namespace weft {

/// One launch of PTX with bounds checks.
class BoundsCheck {
public:
  /// Measures the objects, and gives the launch an argument block that it keeps. `launch` has
  /// extents, and `variables` are the program's.
  BoundsCheck(std::shared_ptr<CardBounds> code, Queue& queue, Launch& launch, Interval variables);
  BoundsCheck(const BoundsCheck&) = delete;
  ~BoundsCheck();

  /// After the launch has ended.
  void report_faults() const noexcept;

private:
  struct Measure {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  Address pointer_of(const BoundedObject& object) const;
  Measure measure(const BoundedObject& object, const Launch& launch, Interval variables) const;
  Measure measure_allocation(Address pointer) const;
  std::vector<Interval> reachable(const Launch& launch, Interval variables) const;
  Finding describe(const BoundsSite& site, BoundsRecord record) const;

  std::shared_ptr<CardBounds> code_;
  Queue& queue_;
  Range range_;
  std::vector<std::byte> arguments_;
  std::vector<uint64_t> sizes_; ///< Of each object
  std::span<std::byte> memory_;
};

} // namespace weft

#pragma once

#include "artifact/screen.hpp"
#include "artifact/screen_launch.hpp"
#include "devices/check/launch_plan.hpp"

namespace weft::check {

/// Where a surveyed object lies in one launch.
struct BoundObject {
  Address start = 0; ///< Its pointer; for local memory, 0
  uint64_t size = 0;
  /// All that the launch can touch of it lies between these offsets.
  uint64_t first = 0;
  uint64_t end = 0;
  std::shared_ptr<Allocation> allocation;
};

/// The global memory that one object, or several that overlap, can touch.
struct Area {
  std::shared_ptr<Allocation> allocation; ///< Null only if it is empty
  Address begin = 0;
  Address end = 0;
  std::vector<size_t> objects;
  uint32_t granule = 16; ///< It divides both ends
  bool is_read = false;  ///< Plainly
  bool is_written = false;
  bool has_atomics = false;
  bool is_changed = false;
  ObjectPlan::Watch watch = ObjectPlan::Watch::nothing;

  uint64_t size() const { return end - begin; }
  uint64_t record_count() const {
    return watch == ObjectPlan::Watch::nothing ? 0 : size() / granule;
  }
};

/// A launch's memory, and the checks that are left after all that can be proved for it: accesses
/// whose formulas stay inside their object, reads of memory that is all written, and races on
/// memory that nothing changes.
struct Binding {
  /// A `general` request relies on so little that nearly all launches of a kernel get the same.
  Binding(const LaunchPlan& plan, const Survey& survey, bool general);

  const char* obstacle = nullptr; ///< Why the launch cannot be screened
  std::vector<BoundObject> objects;
  std::vector<Area> areas;
  ScreenRequest request;
  uint32_t epochs = 1; ///< See ScreenHeader
};

} // namespace weft::check

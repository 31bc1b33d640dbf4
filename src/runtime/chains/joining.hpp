// Which launches can become one kernel, and how that kernel gets its arguments.
#pragma once

#include "artifact/join.hpp"
#include "runtime/chains/member.hpp"

namespace weft::chains {

/// Launches in a row whose work-items hand results only to those of the same index. Each work-item
/// can then do its part of all of them before another starts.
class Run {
public:
  /// Null if it has taken the member, which follows those that it has. Otherwise the reason, to
  /// follow the kernel's name.
  const char* take(const Member& member);

  std::span<const Member* const> members() const { return members_; }
  const std::vector<Footprint>& footprints() const { return footprints_; }
  /// Whether one kernel would save a pass over memory, or launches that cost more than their work.
  bool gains() const;

private:
  const char* obstacle_to(const Member& member, const Footprints& footprints) const;
  bool has_same_range(const Member& member, const Range& range) const;

  std::vector<const Member*> members_;
  std::vector<Footprint> footprints_;
  std::vector<Interval> buffers_;
  uint32_t instructions_ = 0;
  uint32_t argument_bytes_ = 0;
  bool shares_buffers_ = false;
};

/// How launches of a run's kernels become one launch.
struct Joining {
  /// Bytes of a member's argument block that belong in the joined kernel's.
  struct Source {
    uint32_t member;
    uint32_t from;
    uint32_t to;
    uint32_t size;
  };

  Range range;
  std::vector<Source> sources;
  uint32_t block_size = 0;
};

struct JoinOrder {
  Joining joining;
  JoinRequest request; ///< Its modules are only named, by their digests
  std::vector<std::shared_ptr<const ProgramBinary>> programs;
};

/// Equal buffers become one argument, and so do equal integers that addresses depend on. None if
/// the buffers could then not be taken as distinct.
std::optional<JoinOrder> order_join(const Run& run, Device& device);

} // namespace weft::chains

#pragma once

#include "runtime/memory/memory.hpp"
#include "runtime/races/host_sources.hpp"
#include "runtime/races/order.hpp"

namespace weft {

/// What `weft check` keeps with an event, to find races between commands. See races/order.hpp.
class RaceWatch : public races::EventState {
public:
  /// Declares rows that a transfer or a map uses. With `memory`, they start at an offset in it.
  void touch(Memory* memory, races::Rows rows, TouchedBytes::Kind kind) {
    transfers_.push_back({memory, rows, kind});
  }
  /// Declares a buffer's copy that the footprint may lie in.
  void expect_buffer(Storage& storage, Location location) {
    buffers_.push_back({&storage, location});
  }

  /// For a non-blocking command that has just been enqueued.
  void watch_sources(Context& context) const noexcept;
  /// For a command that has succeeded, and still holds its memory objects.
  void report_races(Context& context) noexcept;

  Footprint footprint;
  bool may_race = false; ///< Otherwise only its place in the order is kept

private:
  struct Transfer {
    Memory* memory;
    races::Rows rows;
    TouchedBytes::Kind kind;
  };
  struct Buffer {
    Storage* storage;
    Location location;
  };
  using Touches = std::map<races::History*, std::vector<TouchedBytes>>;

  void sort_transfers(Context& context, Touches& touches) const;
  void sort_footprint(Context& context, Touches& touches);

  std::vector<Transfer> transfers_;
  std::vector<Buffer> buffers_;
};

/// Comes before and after each task, since it may change the host's memory.
void note_task(const Task& task, races::Moment moment) noexcept;

/// The call that enqueues such a transfer or map.
const char* call_name(cl_command_type type);

} // namespace weft

// The units of work that a device carries out.
#pragma once

#include "artifact/launch.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace weft {

class Executable;
class Footprint;

using Address = uint64_t;

/// One side of a copy.
struct Place {
  Address address = 0;
  bool on_device = false; ///< In memory from Device::allocate, not in the host's
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;
};

struct Copy {
  Place to;
  Place from;
  Size3 extent{0, 1, 1}; ///< Bytes, rows, slices
};

struct Fill {
  Place to;
  Size3 extent{0, 1, 1}; ///< Bytes (a multiple of the pattern), rows, slices
  std::array<std::byte, 128> pattern{};
  uint32_t pattern_size = 1; ///< A power of two
};

/// What the argument block does not say about a buffer, image or local argument.
struct ArgumentExtent {
  uint64_t size = 0; ///< 0 for a value, a null pointer or an SVM pointer
  bool read_only = false;
};

struct Launch {
  const Executable* executable = nullptr;
  Range range;                          ///< Never empty
  std::span<const std::byte> arguments; ///< The argument block; it need not be aligned
  uint64_t dynamic_local_memory = 0;
  Address program_variables = 0;
  Address printf_buffer = 0;
  std::span<const ArgumentExtent> extents{}; ///< One for each argument if checking(), or none
  Footprint* footprint = nullptr; ///< For the checker to fill, if another command may race with it
};

/// How launches may run piece by piece. A row is the work-items with one index along `axis`,
/// counted from the offset. Row r of launch j may run once each earlier launch i has run the rows
/// that are at most lags[j] - lags[i] from r.
struct Tiling {
  size_t axis = 0;
  uint64_t rows = 1;            ///< That fit the cache together
  std::vector<uint64_t> lags{}; ///< They start at 0, and never fall
};

/// Launches, none of which waits for anything, with the results that they have one after the other.
/// Either Device::is_brief holds for each, or they have a tiling.
struct Sequence {
  std::span<const Launch> launches;
  const Tiling* tiling = nullptr; ///< Only for a device with DeviceInfo::tile_bytes
  size_t commands = 1;            ///< That end with it; more than the launches if some are joined
};

/// Only for devices with DeviceInfo::runs_host_functions.
struct HostCall {
  std::function<void()> function;
};

/// A device's own name for a task that it has accepted. It stays valid after the task has finished.
struct Ticket {
  uint64_t stream = 0;
  uint64_t position = 0;
};

struct Outcome {
  int32_t status = 0;       ///< CL_COMPLETE, or an error code
  std::string_view message; ///< The cause of an error
  uint64_t start_ns = 0;    ///< On now_ns()'s clock, if the task is timed
  uint64_t end_ns = 0;
};

class Task {
public:
  std::variant<Launch, Copy, Fill, HostCall, Sequence> operation;
  bool timed = false;
  /// False if the application has no event for this task and does not block on it. The device may
  /// then report its end as late as the end of the tasks that were submitted after it.
  bool watched = true;

  /// The device may leave this out if it cannot tell.
  virtual void started() noexcept = 0;
  /// Called once, with none of the device's locks held. It may submit tasks and destroy this one.
  virtual void finished(const Outcome& outcome) noexcept = 0;

protected:
  ~Task() = default;
};

} // namespace weft

// The host's memory that a non-blocking command reads. It must stay as it is until the application
// has learnt that the command is complete, however early the command really ran. So it is hashed at
// both ends of that time. All of this is thread-safe, and reports what it finds.
#pragma once

#include "runtime/device/task.hpp"
#include "runtime/races/label.hpp"

namespace weft::races {

class Order;

struct Rows {
  Place place;
  Size3 extent; ///< Bytes, rows, slices; none is 0

  Address start_of(uint64_t row, uint64_t slice) const {
    return place.address + slice * place.slice_pitch + row * place.row_pitch;
  }
  Address end() const { return start_of(extent[1] - 1, extent[2] - 1) + extent[0]; }
};

struct Source {
  const Order* order; ///< Of the command's context
  Label label;
  Rows rows;
  bool kernels_reach_it;
};

void watch_source(Source source);

/// The application has learnt that these commands are complete.
void release_sources(const Order& order, const CommandSet& complete);

/// Weft's own change to the host's memory is no fault, and ends the watch. It calls these before
/// and after.
enum class Moment : uint8_t { before, after };
void note_write_to_host(Address begin, Address end, Moment moment);
void note_launch(Moment moment);

/// For a context that ends.
void forget_sources(const Order& order);

} // namespace weft::races

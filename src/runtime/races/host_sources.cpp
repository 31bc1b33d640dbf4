#include "runtime/races/host_sources.hpp"

#include "support/os/own_memory.hpp"
#include "support/per_process.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <deque>

namespace weft::races {
namespace {

constexpr size_t most_sources = 1024;
constexpr uint64_t window_bytes = 64 << 10;

struct Watched : Source {
  uint64_t hash;
};

struct Sources {
  /// Held while they are compared, so that no thread returns to the application before that.
  std::mutex mutex;
  std::deque<Watched> watched;
};

Sources& sources() {
  static PerProcess<Sources> instance;
  return instance.get();
}

/// None if they cannot be read, as after they were freed.
std::optional<uint64_t> hash_of(const Rows& rows) {
  const auto [bytes, row_count, slice_count] = rows.extent;
  std::vector<std::byte> window(std::min(window_bytes, rows.end() - rows.place.address));
  Address window_start = 0, window_end = 0;
  uint64_t hash = 0;
  for (uint64_t index = 0; index < row_count * slice_count; ++index) {
    const Address start = rows.start_of(index % row_count, index / row_count);
    for (Address next = start; next < start + bytes;) {
      if (next >= window_end) {
        window_start = next;
        window_end = std::min(next + window.size(), rows.end());
        if (!read_own_memory(next, std::span(window).first(window_end - next)))
          return std::nullopt;
      }
      const uint64_t size = std::min(start + bytes, window_end) - next;
      hash = XXH3_64bits_withSeed(&window[next - window_start], size, hash);
      next += size;
    }
  }
  return hash;
}

void compare(const Watched& source) {
  const std::optional<uint64_t> hash = hash_of(source.rows);
  if (hash == source.hash)
    return;
  const auto [bytes, rows, slices] = source.rows.extent;
  const uint64_t size = bytes * rows * slices;
  report({.kind = Finding::Kind::host_race,
          .identity = fmt::format("{} {}", source.label.name, size),
          .message = fmt::format("the host {} the {} bytes at {:#x} that a non-blocking command "
                                 "reads, before it had waited for that command",
                                 hash ? "changed" : "freed", size, source.rows.place.address),
          .culprits = {source.label.culprit("read")}});
}

template <class Chosen>
void end_watches(Moment moment, const Chosen& chosen) {
  const std::lock_guard lock(sources().mutex);
  std::erase_if(sources().watched, [&](const Watched& source) {
    const bool ends = chosen(source);
    if (ends && moment == Moment::before)
      compare(source);
    return ends;
  });
}

} // namespace

void watch_source(Source source) {
  const std::lock_guard lock(sources().mutex);
  std::deque<Watched>& watched = sources().watched;
  if (const std::optional<uint64_t> hash = hash_of(source.rows))
    watched.push_back({std::move(source), *hash});
  if (watched.size() > most_sources)
    watched.pop_front();
}

void release_sources(const Order& order, const CommandSet& complete) {
  end_watches(Moment::before, [&](const Source& source) {
    return source.order == &order && complete.contains(source.label.id);
  });
}

void note_write_to_host(Address begin, Address end, Moment moment) {
  end_watches(moment, [&](const Source& source) {
    return source.rows.place.address < end && begin < source.rows.end();
  });
}

void note_launch(Moment moment) {
  end_watches(moment, [](const Source& source) { return source.kernels_reach_it; });
}

void forget_sources(const Order& order) {
  end_watches(Moment::after, [&](const Source& source) { return source.order == &order; });
}

} // namespace weft::races

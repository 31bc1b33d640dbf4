#include "runtime/races/history.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::races {
namespace {

struct Side {
  const Label& label;
  const TouchedBytes& touch;

  const char* action() const {
    return touch.is_atomic() ? "atomic" : touch.writes() ? "write" : "read";
  }
  std::string identity() const {
    return fmt::format("{} {} {} {}:{}", label.name, action(), touch.name, touch.line.file,
                       touch.line.line);
  }
};

bool conflict(const TouchedBytes& a, const TouchedBytes& b) {
  return (a.writes() || b.writes()) && !(a.is_atomic() && b.is_atomic());
}

uint64_t memory_of(const std::vector<TouchedBytes>& touches) {
  uint64_t bytes = 0;
  for (const TouchedBytes& touch : touches)
    bytes += sizeof touch + touch.bytes.memory();
  return bytes;
}

std::string place_of(ByteSet::Piece piece, uint64_t buffer_size, const TouchedBytes& touch) {
  const std::string name = touch.name.empty() ? "" : fmt::format(" ('{}')", touch.name);
  if (buffer_size != 0)
    return fmt::format("offset {} of a buffer of {} bytes{}", piece.address, buffer_size, name);
  return fmt::format("address {:#x}{}", piece.address, name);
}

Finding describe(const Side& earlier, const Side& later, ByteSet::Piece piece,
                 uint64_t buffer_size) {
  const Side& named = later.label.is_kernel ? later : earlier;
  const std::string first = earlier.identity(), second = later.identity();
  Finding race{.kind = Finding::Kind::command_race,
               .identity = fmt::format("{} {} {}", std::min(first, second), std::max(first, second),
                                       named.label.is_kernel ? 0 : buffer_size),
               .message =
                   fmt::format("{} of {} byte{} at {}, which is not ordered with another command's "
                               "access",
                               later.action(), piece.size, piece.size == 1 ? "" : "s",
                               place_of(piece, buffer_size, named.touch)),
               .kernel = named.label.is_kernel ? named.label.name : "",
               .culprits = {later.label.culprit(later.action(), later.touch.line),
                            earlier.label.culprit(earlier.action(), earlier.touch.line)}};
  if (buffer_size != 0)
    race.extent = {MemorySpace::global, named.touch.name, static_cast<int64_t>(piece.address),
                   piece.size, buffer_size};
  return race;
}

} // namespace

std::vector<Finding> History::add(Label label, std::vector<TouchedBytes> touches,
                                  const CommandSet& past) {
  Entry entry{std::move(label), std::move(touches)};
  std::vector<Finding> races;
  const std::lock_guard lock(mutex_);
  for (const Entry& other : entries_) {
    if (past.contains(other.label.id))
      continue;
    if (other.label.serial < entry.label.serial)
      compare(other, entry, races);
    else
      compare(entry, other, races);
  }

  // Whatever races with the forerunner from now on races with this one too.
  const size_t replaced = std::erase_if(entries_, [&](const Entry& other) {
    return past.contains(other.label.id) && other.touches == entry.touches;
  });
  memory_ = memory_ + memory_of(entry.touches) - replaced * memory_of(entry.touches);
  entries_.push_back(std::move(entry));
  while (entries_.size() > most_commands || (entries_.size() > 1 && memory_ > most_memory)) {
    memory_ -= memory_of(entries_.front().touches);
    entries_.pop_front();
  }
  return races;
}

void History::compare(const Entry& earlier, const Entry& later, std::vector<Finding>& races) const {
  for (const TouchedBytes& second : later.touches)
    for (const TouchedBytes& first : earlier.touches) {
      const auto piece =
          conflict(first, second) ? first.bytes.first_shared_with(second.bytes) : std::nullopt;
      if (!piece)
        continue;
      Finding race = describe({earlier.label, first}, {later.label, second}, *piece, buffer_size_);
      if (std::ranges::find(races, race.identity, &Finding::identity) == races.end())
        races.push_back(std::move(race));
    }
}

} // namespace weft::races

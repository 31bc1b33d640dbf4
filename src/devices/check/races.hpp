// Two accesses race if they overlap, one of them writes, not both are atomic, and no barrier that
// fences their memory lies between them. Writing the value that is already there is no race with
// the write that put it there, or with the reads that followed that.
#pragma once

#include "devices/check/group.hpp"

#include <bit>

namespace weft::check {

/// Whether `other` plainly comes before `access`.
inline bool is_settled(const Group& group, const Region& region, Record other, Record access) {
  const uint32_t oldest_item = region.is_local ? group.first_item() : group.plan().first_item;
  return other.item() < oldest_item || other.item() == access.item() ||
         (other.epoch() < group.fenced().of(region) &&
          other.item() - group.first_item() < group.plan().group_items);
}

/// Whether a write of a whole word plainly races with nothing. Otherwise it takes a RaceCheck.
inline bool is_plain_write(const Group& group, const Region& region, uint64_t word, Record write) {
  const History& history = region.shadow->history;
  const History::Slot* const slots = history.low_slots(word);
  return is_settled(group, region, slots[0].load(std::memory_order_relaxed), write) &&
         is_settled(group, region, slots[1].load(std::memory_order_relaxed), write) &&
         !history.uses_high_slots.load(std::memory_order_relaxed);
}

/// Records a read of a whole word, if it plainly races with nothing. Otherwise it takes a
/// RaceCheck.
inline bool try_plain_read(const Group& group, const Region& region, uint64_t word, Record read) {
  const History& history = region.shadow->history;
  History::Slot* const slots = history.low_slots(word);
  const Record last_read = slots[1].load(std::memory_order_relaxed);
  if (!is_settled(group, region, slots[0].load(std::memory_order_relaxed), read) ||
      last_read.writes() || history.uses_high_slots.load(std::memory_order_relaxed))
    return false;
  if (is_settled(group, region, last_read, read))
    slots[1].store(read.with_bytes(0xf), std::memory_order_relaxed);
  return true;
}

/// One access to a region that may race.
class RaceCheck {
public:
  RaceCheck(const Group& group, const Item& item, const Region& region, Record access,
            uint64_t offset, uint64_t size)
      : group_(group), history_(region.shadow->history), access_(access),
        is_local_(region.is_local), group_fenced_(group.fenced().of(region)),
        sub_group_fenced_(item.fenced.of(region)),
        oldest_item_(is_local_ ? group.first_item() : group.plan().first_item),
        excused_(is_local_ ? item.acquired_local : item.acquired_global),
        begin_(region.shadow_offset + offset), end_(begin_ + size) {}

  /// `differs(i)` tells whether a plain write changes byte i of the access.
  template <class Differs>
  std::optional<Record> find_rival(const Differs& differs) const {
    for (uint64_t word = begin_ / 4; word * 4 < end_; ++word) {
      if (const auto rival = rival_among(history_.low_slots(word), word, differs))
        return rival;
      if (history_.uses_high_slots.load(std::memory_order_relaxed)) [[unlikely]]
        if (const auto rival = rival_among(history_.high_slots(word), word, differs))
          return rival;
    }
    return std::nullopt;
  }

  /// For a write this follows the data, which whoever sees the record may compare with its own.
  void record() const {
    for (uint64_t word = begin_ / 4; word * 4 < end_; ++word) {
      const unsigned bytes = bytes_in(word);
      const bool is_write = access_.kind() == Record::write;
      const unsigned index = bytes != 0xf ? std::countr_zero(bytes) : is_write ? 0 : 1;
      if (index >= 2 && !history_.uses_high_slots.load(std::memory_order_relaxed))
        history_.uses_high_slots = true;
      History::Slot& slot =
          index < 2 ? history_.low_slots(word)[index] : history_.high_slots(word)[index - 2];
      if (is_write || may_forget(slot.load(std::memory_order_relaxed)))
        slot.store(access_.with_bytes(bytes), std::memory_order_release);
    }
  }

private:
  unsigned bytes_in(uint64_t word) const {
    const uint64_t first = word * 4;
    const unsigned from = begin_ > first ? begin_ - first : 0;
    return (0xfU << from) & (0xfU >> (first + 4 > end_ ? first + 4 - end_ : 0)) & 0xf;
  }

  bool is_old(Record other) const { return other.item() < oldest_item_; }

  /// Past the last epoch, accesses of one group cannot be told apart, and count as ordered.
  bool precedes_barrier(Record other) const {
    return other.item() - group_.first_item() < group_.plan().group_items &&
           (other.epoch() < group_fenced_ || other.epoch() == Record::last_epoch);
  }

  bool precedes(Record other) const {
    if (is_old(other) || other.item() == access_.item() || precedes_barrier(other))
      return true;
    const auto sub_group = [&](Record record) {
      return (record.item() - group_.first_item()) / group_.plan().sub_group_size;
    };
    return other.epoch() < sub_group_fenced_ && sub_group(other) == sub_group(access_) &&
           other.item() - group_.first_item() < group_.plan().group_items;
  }

  /// A write to global memory can still race with other groups, whatever this one has passed.
  bool may_forget(Record other) const {
    if (other.kind() != Record::write)
      return precedes(other);
    return is_old(other) || (is_local_ && precedes_barrier(other));
  }

  template <class Differs>
  std::optional<Record> rival_among(const History::Slot* slots, uint64_t word,
                                    const Differs& differs) const {
    bool repeats_write = false;
    for (const History::Slot& slot : std::span(slots, 2)) {
      const Record other = slot.load(std::memory_order_acquire);
      if ((!other.writes() && !access_.writes()) || precedes(other)) [[likely]]
        continue;
      const unsigned shared = other.bytes() & bytes_in(word);
      if (shared == 0 || is_excused(other) || (repeats_write && other.kind() == Record::read))
        continue;
      const bool both_write = other.kind() == Record::write && access_.kind() == Record::write;
      for (unsigned byte = 0; byte < 4; ++byte)
        if ((shared >> byte & 1) != 0 && (!both_write || differs(word * 4 + byte - begin_)))
          return other;
      repeats_write = shared == bytes_in(word);
    }
    return std::nullopt;
  }

  /// A loop around compare-and-swap starts from a plain read, and copes with any value.
  bool is_excused(Record other) const {
    const bool no_plain_write = other.kind() != Record::write && access_.kind() != Record::write;
    return excused_ || (other.is_atomic() && access_.is_atomic()) ||
           (no_plain_write && group_.plan().kernel.code.compares_and_swaps);
  }

  const Group& group_;
  History& history_;
  Record access_;
  bool is_local_;
  uint32_t group_fenced_;
  uint32_t sub_group_fenced_;
  uint32_t oldest_item_;
  bool excused_;
  uint64_t begin_;
  uint64_t end_;
};

} // namespace weft::check

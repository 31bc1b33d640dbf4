#include "devices/check/screen/trial.hpp"

#include "artifact/cpu_launch.hpp"
#include "runtime/device/footprint.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace weft::check {
namespace {

using Share = WrittenBytes::Share;
using Watch = ObjectPlan::Watch;

constexpr uint64_t cache_line = 64;

/// In the place of a printf buffer. It has no room, so a kernel that prints only counts its bytes.
struct Verdict {
  PrintfHeader printed{.used = 0, .capacity = 1};
  BrokenClaim broken;
};
static_assert(offsetof(Verdict, broken) == broken_claim_offset);

template <class T>
void append(std::vector<std::byte>& block, const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  block.insert(block.end(), bytes.begin(), bytes.end());
}

/// Visits the first and the count of each longest run of records whose bits under `mask` are equal
/// and not all zero, with those bits.
template <class Visit>
void for_each_run(std::span<const uint32_t> records, uint32_t mask, const Visit& visit) {
  constexpr size_t stride = 64;
  for (size_t first = 0, end = 0; first < records.size(); first = end) {
    const uint32_t bits = records[first] & mask;
    for (uint32_t differing = 0; end + stride <= records.size(); end += stride) {
      for (size_t index = 0; index < stride; ++index)
        differing |= records[end + index] ^ bits;
      if ((differing & mask) != 0)
        break;
    }
    while (end < records.size() && (records[end] & mask) == bits)
      ++end;
    if (bits != 0)
      visit(first, end - first, bits);
  }
}

} // namespace

std::byte* Scratch::reserve(uint64_t bytes) {
  if (bytes > size_) {
    size_ = 0;
    memory_.reset();
    memory_.reset(static_cast<std::byte*>(allocate_zeroed(bytes + 2 * arena_margin)));
    size_ = bytes;
  }
  return reinterpret_cast<std::byte*>(
      round_up(reinterpret_cast<Address>(memory_.get()) + 1, arena_margin));
}

Trial::Trial(const LaunchPlan& plan, const Survey& survey, const Binding& binding, bool may_suspect)
    : plan_(plan), survey_(survey), binding_(binding) {
  for (const Area& area : binding.areas) {
    Room& room = rooms_.emplace_back(Room{area, take(area.record_count() * sizeof(uint32_t))});
    // What is only written, the second run writes again.
    if (may_suspect && area.is_changed && area.size() != 0 &&
        (area.is_read || area.has_atomics || survey.sees_order))
      room.backup = take(area.size());
  }
}

uint64_t Trial::take(uint64_t bytes) {
  return std::exchange(scratch_bytes_, scratch_bytes_ + round_up(bytes, max_alignment));
}

std::span<uint32_t> Trial::records_of(const Room& room) const {
  return {reinterpret_cast<uint32_t*>(scratch_ + room.records), room.area.record_count()};
}

std::optional<BrokenClaim> Trial::run(const Executable& screen, Cores& cores, Scratch& scratch) {
  scratch_ = scratch.reserve(scratch_bytes_);
  std::vector<std::byte> block;
  Launch launch = make_launch(block);
  Verdict verdict;
  launch.executable = &screen;
  launch.printf_buffer = reinterpret_cast<Address>(&verdict);
  for (const Room& room : rooms_)
    prepare(room, cores);
  cores.run(launch);
  if (verdict.broken.claim != Claim::none || verdict.printed.used != 0) {
    for (const Room& room : rooms_)
      undo(room);
    return verdict.broken;
  }
  for (const Room& room : rooms_) {
    mark_written(room);
    if (plan_.launch.footprint != nullptr)
      add_to_footprint(room);
  }
  return std::nullopt;
}

Launch Trial::make_launch(std::vector<std::byte>& block) const {
  Launch launch = plan_.launch;
  std::vector<ScreenSlot> slots;
  ScreenHeader header{.local_records = round_up(launch.dynamic_local_memory, max_alignment),
                      .epochs = binding_.epochs};
  uint64_t local_bytes = barrier_word_bytes;
  for (size_t index = 0; index < binding_.objects.size(); ++index) {
    ScreenSlot& slot = slots.emplace_back(ScreenSlot{.size = binding_.objects[index].size});
    const ObjectPlan& plan = binding_.request.objects[index];
    if (survey_.objects[index].space != MemorySpace::local || plan.watch == Watch::nothing)
      continue;
    local_bytes = round_up(local_bytes, cache_line);
    slot.records = header.local_records + local_bytes;
    local_bytes += slot.size / plan.granule * sizeof(uint32_t);
  }
  header.local_words = local_bytes / sizeof(uint32_t);
  launch.dynamic_local_memory =
      header.local_records + local_bytes + plan_.group_items * sizeof(uint32_t);
  for (const Room& room : rooms_)
    for (const size_t index : room.area.objects) {
      const auto before = static_cast<int64_t>(room.area.begin - binding_.objects[index].start);
      slots[index].records = reinterpret_cast<Address>(records_of(room).data()) -
                             before / room.area.granule * sizeof(uint32_t);
    }

  block.assign(launch.arguments.begin(), launch.arguments.end());
  block.resize(round_up(plan_.kernel.info.argument_block_size, 8));
  append(block, header);
  for (const ScreenSlot& slot : slots)
    append(block, slot);
  launch.arguments = block;
  return launch;
}

void Trial::prepare(const Room& room, Cores& cores) const {
  const Area& area = room.area;
  if (room.backup)
    cores.run(Copy{
        {reinterpret_cast<Address>(scratch_ + *room.backup)}, {area.begin}, {area.size(), 1, 1}});
  const std::span<uint32_t> records = records_of(room);
  if (records.empty())
    return;
  const WrittenBytes& written = area.allocation->shadow.written;
  const uint64_t offset = area.allocation->offset_of(area.begin);
  const auto share_of = [&](uint64_t first, uint64_t count) {
    return written.share_of(offset + first * area.granule, count * area.granule);
  };
  if (const Share share = share_of(0, records.size()); share != Share::some) {
    Fill fill{.to = {reinterpret_cast<Address>(records.data())},
              .extent = {records.size_bytes(), 1, 1},
              .pattern_size = sizeof(uint32_t)};
    const uint32_t value = share == Share::all ? record::written : 0;
    std::memcpy(fill.pattern.data(), &value, sizeof value);
    return cores.run(fill);
  }
  constexpr size_t stride = 256;
  for (size_t first = 0; first < records.size(); first += stride) {
    const std::span<uint32_t> part =
        records.subspan(first, std::min(stride, records.size() - first));
    const Share share = share_of(first, part.size());
    std::ranges::fill(part, share == Share::all ? record::written : 0);
    for (size_t index = 0; share == Share::some && index < part.size(); ++index)
      if (written.all(offset + (first + index) * area.granule, area.granule))
        part[index] = record::written;
  }
}

void Trial::undo(const Room& room) const {
  if (!room.backup)
    return;
  const Area& area = room.area;
  const auto restore = [&](uint64_t offset, uint64_t size) {
    std::memcpy(reinterpret_cast<void*>(area.begin + offset), scratch_ + *room.backup + offset,
                size);
  };
  if (area.allocation->owner || area.watch == Watch::nothing)
    return restore(0, area.size());
  for_each_run(records_of(room), record::changed, [&](size_t first, size_t count, uint32_t) {
    restore(first * area.granule, count * area.granule);
  });
}

void Trial::mark_written(const Room& room) const {
  const Area& area = room.area;
  if (!area.is_changed || area.size() == 0 || area.allocation->shadow.written.everything())
    return;
  const uint64_t offset = area.allocation->offset_of(area.begin);
  for_each_run(records_of(room), record::written, [&](size_t first, size_t count, uint32_t) {
    area.allocation->shadow.written.mark_from_host(offset + first * area.granule,
                                                   count * area.granule);
  });
}

void Trial::add_to_footprint(const Room& room) const try {
  using Kind = TouchedBytes::Kind;
  const Area& area = room.area;
  const auto kind_of = [&](uint32_t use) {
    return use == record::read    ? Kind::read
           : use == record::write ? Kind::write
           : area.is_changed      ? Kind::atomic_write
                                  : Kind::atomic_read;
  };
  std::map<Kind, ByteSet> sets;
  for_each_run(records_of(room), record::in_launch, [&](size_t first, size_t count, uint32_t uses) {
    sets[kind_of(uses >> record::launch_shift)].append(area.begin + first * area.granule,
                                                       count * area.granule);
  });
  for (auto& [kind, bytes] : sets)
    for (const size_t index : area.objects) {
      const ScreenedObject& object = survey_.objects[index];
      const std::optional<SourceLine>& line = object.uses[static_cast<size_t>(kind)];
      if (!line)
        continue;
      const bool has_name = object.source != ScreenedObject::Source::program_variables;
      plan_.launch.footprint->add(
          {kind, std::move(bytes), area.begin,
           has_name ? plan_.kernel.info.arguments[object.argument].name : "the program's variables",
           *line});
      break;
    }
} catch (const std::bad_alloc&) {
  report_loss("there is not enough memory to find races between commands");
}

} // namespace weft::check

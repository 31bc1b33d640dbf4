#include "devices/check/accesses.hpp"

#include "artifact/finding_text.hpp"
#include "devices/check/host_writes.hpp"
#include "devices/check/races.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace weft::check {
namespace {

using Fault = Finding::Kind;
using SiteKind = CheckSite::Kind;

constexpr Record::Kind record_kind(SiteKind kind) {
  constexpr Record::Kind kinds[] = {Record::read, Record::write, Record::atomic_read,
                                    Record::atomic_write, Record::atomic_write};
  return kinds[static_cast<size_t>(kind)];
}

const char* action_name(Record::Kind kind) {
  return kind == Record::read ? "read" : kind == Record::write ? "write" : "atomic";
}

/// Where a bad access goes instead. It is as large and as aligned as the largest type.
void* harmless_memory() {
  alignas(max_alignment) static thread_local std::byte memory[max_alignment];
  return std::memset(memory, 0, sizeof memory);
}

/// An access with all that a report on it needs.
struct Access {
  Item& item;
  Group& group;
  uint32_t site;
  Record::Kind kind;
  std::byte* address;
  uint64_t size;
  const Region* region;
  uint64_t offset;
};

/// An index, and the length of the array inside an object that it has left.
struct Stray {
  int64_t index;
  uint64_t length;
};

std::string explain_race(const Access& access, Record rival) {
  const Group& group = access.group;
  const char* const text = ", which is not ordered with another work-item's access";
  if (rival.item() - group.first_item() >= group.plan().group_items ||
      rival.epoch() >= group.epoch())
    return text;
  return fmt::format("{}, since no barrier between them has {}", text,
                     access.region->is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE");
}

std::string explain(const Access& access, Fault fault, std::optional<Record> rival,
                    std::optional<Stray> stray) {
  const std::string what = fmt::format("{} of {} byte{}", action_name(access.kind), access.size,
                                       access.size == 1 ? "" : "s");
  if (access.region == nullptr)
    return fmt::format("{} at {}, which is in no buffer or variable", what,
                       static_cast<void*>(access.address));
  const Region& region = *access.region;
  const std::string where =
      fmt::format("{} at offset {} of {} '{}'", what, static_cast<int64_t>(access.offset),
                  space_name(region.space), region.name);
  switch (fault) {
  case Fault::out_of_bounds:
    if (stray)
      return fmt::format("{}, at index {} of a row or member that has {} elements", where,
                         stray->index, stray->length);
    if (region.begin == nullptr && region.variable == Region::no_variable)
      return where + ", which is a null pointer";
    return fmt::format("{}, which has {} bytes", where, region.size);
  case Fault::released_use:
    return where + ", which has been freed";
  case Fault::wrong_device:
    return where + ", which is another device's own memory";
  case Fault::misaligned:
    return fmt::format("{}, which must be a multiple of {}", where,
                       access.group.site(access.site).alignment);
  case Fault::read_only_write:
    return where + ", which kernels may only read";
  case Fault::uninitialised_read:
    return where + ", which nothing has written";
  default:
    return rival ? where + explain_race(access, *rival) : where;
  }
}

[[gnu::cold, gnu::noinline]] void report_access(const Access& access, Fault fault,
                                                std::optional<Record> rival = {},
                                                std::optional<Stray> stray = {}) {
  Group& group = access.group;
  const LaunchPlan& plan = group.plan();
  const Faults::Key key{fault, access.site, access.region, rival ? rival->line() : 0};
  access.item.stop |= group.faults.add(key, [&] {
    Finding finding{.message = explain(access, fault, rival, stray),
                    .kernel = plan.kernel.info.name,
                    .dimensions = static_cast<uint32_t>(group.range.dimensions),
                    .culprits = {plan.culprit(action_name(access.kind), group.number(),
                                              access.item.index, group.site(access.site).line)}};
    if (const Region* const region = access.region)
      finding.extent = {region->space, std::string(region->name),
                        static_cast<int64_t>(access.offset), access.size, region->size};
    if (rival) {
      const uint64_t number = rival->item() - plan.first_item;
      finding.culprits.push_back(plan.culprit(action_name(rival->kind()), number / plan.group_items,
                                              number % plan.group_items, rival->line()));
    }
    return finding;
  });
}

Access locate(CheckItem* item, uint32_t site, uint32_t object, std::byte* address,
              Record::Kind kind, uint64_t size) {
  auto& group = static_cast<Group&>(*item->group);
  const Region* const region = group.regions.find(*item, object, address);
  return {static_cast<Item&>(*item),
          group,
          site,
          kind,
          address,
          size,
          region,
          region != nullptr ? region->offset_of(*item, address) : 0};
}

const CheckSite& site_of(const CheckItem* item, uint32_t site) {
  return static_cast<const Group*>(item->group)->site(site);
}

bool is_inside(const Access& access) {
  const Region* const region = access.region;
  return region != nullptr && access.offset <= region->size &&
         access.size <= region->size - access.offset;
}

/// A misaligned access is reported but done, since the host can, unless it is an atomic.
bool is_allowed(const Access& access) {
  const Region* const region = access.region;
  if (region != nullptr && region->barred)
    return report_access(access, *region->barred), false;
  if (!is_inside(access))
    return report_access(access, Fault::out_of_bounds), false;
  if ((access.kind & Record::write) != 0 && region->read_only)
    return report_access(access, Fault::read_only_write), false;
  const Address mask = access.group.site(access.site).alignment - 1;
  if ((reinterpret_cast<Address>(access.address) & mask) == 0)
    return true;
  report_access(access, Fault::misaligned);
  return (access.kind & Record::atomic_read) == 0;
}

RaceCheck race_check(const Access& access) {
  const Record record(access.group.first_item() + access.item.index, access.item.epoch,
                      access.group.site(access.site).line, access.kind);
  return {access.group, access.item, *access.region, record, access.offset, access.size};
}

/// What follows an acquiring atomic may be ordered after another command's work.
void note_touch(const Access& access) {
  static_assert(Record::atomic_write == static_cast<int>(TouchedBytes::Kind::atomic_write));
  if (access.group.plan().launch.footprint != nullptr && !access.item.acquired_global)
    access.group.touches.note(*access.region, access.group.site(access.site).line,
                              static_cast<TouchedBytes::Kind>(access.kind), access.offset,
                              access.size);
}

/// For all but plain writes.
void watch_for_races(const Access& access) {
  note_touch(access);
  if (!access.region->may_race)
    return;
  const RaceCheck check = race_check(access);
  if (const std::optional<Record> rival = check.find_rival([](uint64_t) { return true; }))
    report_access(access, Fault::data_race, rival);
  check.record();
}

/// `byte_at(i)` is byte i of the value that `perform` writes.
template <class ByteAt, class Perform>
void write(const Access& access, const ByteAt& byte_at, const Perform& perform) {
  if (!is_allowed(access))
    return;
  note_touch(access);
  const Region& region = *access.region;
  if (region.shadow != nullptr)
    region.shadow->written.mark(region.shadow_offset + access.offset, access.size);
  if (!region.may_race)
    return perform();
  const RaceCheck check = race_check(access);
  const auto differs = [&](uint64_t index) { return access.address[index] != byte_at(index); };
  if (const std::optional<Record> rival = check.find_rival(differs))
    report_access(access, Fault::data_race, rival);
  perform();
  check.record();
}

void* read_or_update(const Access& access, const CheckSite& site) {
  if (!is_allowed(access))
    return harmless_memory();
  if (Shadow* const shadow = access.region->shadow) {
    const uint64_t offset = access.region->shadow_offset + access.offset;
    if (site.kind != SiteKind::atomic_write && !shadow->written.all(offset, access.size) &&
        !host_may_have_written(*shadow, offset, access.size))
      report_access(access, Fault::uninitialised_read);
    if ((access.kind & Record::write) != 0)
      shadow->written.mark(offset, access.size);
    if (access.kind != Record::read && site.acquires) {
      access.item.acquired_local = true;
      access.item.acquired_global |= !access.region->is_local;
    }
    watch_for_races(access);
  }
  return access.address;
}

[[gnu::noinline]] void* check_access(CheckItem* item, uint32_t site, uint32_t object,
                                     std::byte* address) {
  const CheckSite& place = site_of(item, site);
  if (place.kind != SiteKind::read)
    static_cast<Group*>(item->group)->give_way(static_cast<Item&>(*item));
  return read_or_update(locate(item, site, object, address, record_kind(place.kind), place.size),
                        place);
}

/// Nearly all accesses are reads of whole words in which nothing is wrong. They take this short
/// way.
[[gnu::noinline]] void* read_words(CheckItem* check_item, uint32_t site, uint32_t object,
                                   std::byte* address) {
  const auto& item = static_cast<const Item&>(*check_item);
  auto& group = static_cast<Group&>(*item.group);
  const CheckSite& place = group.site(site);
  const Region& region = group.regions.object(object);
  const uint64_t offset = region.offset_of(item, address);
  const uint64_t first = region.shadow_offset + offset;
  if (place.kind != SiteKind::read || offset >= region.size || place.size > region.size - offset ||
      (reinterpret_cast<Address>(address) & (place.alignment - 1)) != 0) [[unlikely]]
    return check_access(check_item, site, object, address);
  if (region.shadow == nullptr || (!region.may_race && region.shadow->written.everything()))
    return address;
  if ((first | place.size) % 4 != 0)
    return check_access(check_item, site, object, address);
  if (region.local_slots != nullptr && place.size == 4 && place.alignment <= 4 && offset % 4 == 0)
    group.local_words[site] = {address - offset, region.local_slots,
                               static_cast<uint32_t>(region.size / 4), object};

  const Record record(group.first_item() + item.index, item.epoch, place.line, Record::read);
  for (uint64_t word = first / 4; word < (first + place.size) / 4; ++word)
    if (!region.shadow->written.whole_word(word) ||
        (region.may_race && !try_plain_read(group, region, word, record))) [[unlikely]]
      return check_access(check_item, site, object, address);
  return address;
}

/// Shorter still: a word of local memory that another work-item has read since the last barrier,
/// and that nobody has written since. There is nothing new to find or to record.
void* on_access(CheckItem* item, uint32_t site, uint32_t object, std::byte* address) {
  const auto& group = static_cast<const Group&>(*item->group);
  const LocalWords& words = group.local_words[site];
  // Rotating puts a misaligned offset out of range.
  const uint64_t word =
      std::rotr(reinterpret_cast<Address>(address) - reinterpret_cast<Address>(words.begin), 2);
  if (word < words.count && object == words.object) [[likely]] {
    const History::Slot* const slots = words.slots + 2 * word;
    const Record write = slots[0].load(std::memory_order_relaxed);
    const Record read = slots[1].load(std::memory_order_relaxed);
    // One branch for all, since the outcome is hard to predict.
    const unsigned is_known = unsigned{write.is_whole(Record::write)} &
                              unsigned{read.is_whole(Record::read)} &
                              unsigned{std::min(write.item(), read.item()) >= group.first_item()} &
                              unsigned{write.epoch() < group.fenced().local} &
                              unsigned{read.epoch() >= group.fenced().local};
    if (is_known != 0)
      return address;
  }
  return read_words(item, site, object, address);
}

[[gnu::noinline]] void check_store(CheckItem* item, uint32_t site, uint32_t object,
                                   std::byte* address, const void* value) {
  const uint64_t size = site_of(item, site).size;
  write(
      locate(item, site, object, address, Record::write, size),
      [&](uint64_t index) { return static_cast<const std::byte*>(value)[index]; },
      [&] { std::memcpy(address, value, size); });
}

/// Most stores are of one word in which nothing is wrong.
void on_store(CheckItem* check_item, uint32_t site, uint32_t object, std::byte* address,
              const void* value) {
  const auto& item = static_cast<const Item&>(*check_item);
  const auto& group = static_cast<const Group&>(*item.group);
  const CheckSite& place = group.site(site);
  const Region& region = group.regions.object(object);
  const uint64_t offset = region.offset_of(item, address);
  const uint64_t first = region.shadow_offset + offset;
  const Record record(group.first_item() + item.index, item.epoch, place.line, Record::write);
  if (place.size != 4 || place.alignment > 4 || !region.may_race || region.read_only ||
      offset >= region.size || region.size - offset < 4 ||
      (first | reinterpret_cast<Address>(address)) % 4 != 0 ||
      !is_plain_write(group, region, first / 4, record))
    return check_store(check_item, site, object, address, value);
  region.shadow->written.mark(first, 4);
  std::memcpy(address, value, 4);
  region.shadow->history.low_slots(first / 4)->store(record.with_bytes(0xf),
                                                     std::memory_order_release);
}

void on_fill(CheckItem* item, uint32_t site, uint32_t object, std::byte* address, uint32_t byte,
             uint64_t size) {
  if (size != 0)
    write(
        locate(item, site, object, address, Record::write, size),
        [&](uint64_t) { return static_cast<std::byte>(byte); },
        [&] { std::memset(address, static_cast<int>(byte), size); });
}

/// A struct may have padding and members that are not in use, so one written byte is enough.
void on_copy(CheckItem* item, uint32_t site, uint32_t object, std::byte* address,
             uint32_t from_object, std::byte* from, uint64_t size) {
  if (size == 0)
    return;
  const Access source = locate(item, site + 1, from_object, from, Record::read, size);
  if (!is_allowed(source))
    return on_fill(item, site, object, address, 0, size);
  if (Shadow* const shadow = source.region->shadow) {
    const uint64_t offset = source.region->shadow_offset + source.offset;
    // The first marks what the host has written.
    if (!host_may_have_written(*shadow, offset, size) && shadow->written.none(offset, size))
      report_access(source, Fault::uninitialised_read);
    watch_for_races(source);
  }
  write(
      locate(item, site, object, address, Record::write, size),
      [&](uint64_t index) { return from[index]; }, [&] { std::memmove(address, from, size); });
}

void on_divide_by_zero(CheckItem* item, uint32_t site) {
  auto& group = static_cast<Group&>(*item->group);
  item->stop |= group.faults.add({Fault::division_by_zero, site}, [&] {
    return Finding{
        .message = "the result of an integer division by zero is undefined",
        .kernel = group.plan().kernel.info.name,
        .dimensions = static_cast<uint32_t>(group.range.dimensions),
        .culprits = {group.plan().culprit("division", group.number(),
                                          static_cast<Item*>(item)->index, group.site(site).line)}};
  });
}

void on_read_unwritten(CheckItem* item, uint32_t site, uint32_t object, std::byte* address) {
  report_access(locate(item, site, object, address, Record::read, site_of(item, site).size),
                Fault::uninitialised_read);
}

/// The access is still made. One that leaves its whole object is reported then.
void on_leave_array(CheckItem* item, uint32_t site, uint32_t object, std::byte* address,
                    int64_t index, uint64_t length) {
  const CheckSite& place = site_of(item, site);
  if (const Access access =
          locate(item, site, object, address, record_kind(place.kind), place.size);
      is_inside(access))
    report_access(access, Fault::out_of_bounds, {}, Stray{index, length});
}

/// The end of an array belongs to it too.
MemorySpace space_of(CheckItem* item, std::byte* address) {
  Regions& regions = static_cast<Group*>(item->group)->regions;
  const Region* region = regions.find(*item, unknown_object, address);
  if (region == nullptr && address != nullptr)
    region = regions.find(*item, unknown_object, address - 1);
  return region != nullptr ? region->space : MemorySpace::global;
}

} // namespace

CheckHooks access_hooks(bool notes_touches) {
  return {.access = notes_touches ? check_access : on_access,
          .store = notes_touches ? check_store : on_store,
          .copy = on_copy,
          .fill = on_fill,
          .divide_by_zero = on_divide_by_zero,
          .read_unwritten = on_read_unwritten,
          .leave_array = on_leave_array,
          .is_local = [](CheckItem* item, std::byte* address) -> uint32_t {
            return space_of(item, address) == MemorySpace::local;
          },
          .is_private = [](CheckItem* item, std::byte* address) -> uint32_t {
            return space_of(item, address) == MemorySpace::private_memory;
          }};
}

} // namespace weft::check

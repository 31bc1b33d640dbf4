#include "runtime/chains/member.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace weft::chains {
namespace {

/// Whether its bytes can be seen only through its own handle.
bool is_private(const Memory& memory) {
  return !memory.parent() && !memory.host_pointer() && !memory.gl && memory.mappings() == 0;
}

Interval addresses_of(const Command::Access& access) {
  const Address base = access.memory->storage().address(access.location);
  return {base + access.bytes.begin, base + access.bytes.end};
}

/// A launch's accesses begin with its buffers, in the order of the arguments.
std::vector<Interval> buffers_of(const Link& link) {
  std::vector<Interval> buffers;
  auto access = link.accesses.begin();
  for (const ArgumentInfo& argument : link.kernel->info().arguments) {
    const bool is_bound = is_buffer(argument) && integer_at(argument, link.launch.arguments) != 0;
    buffers.push_back(is_bound ? addresses_of(*access++) : Interval{});
  }
  return buffers;
}

bool are_alike(const Link& a, const Link& b) {
  return a.kernel == b.kernel && a.launch.range == b.launch.range &&
         std::ranges::equal(a.launch.arguments, b.launch.arguments);
}

bool changes_input(const Member& writer, const Footprints& reader) {
  return !writer.footprints ||
         std::ranges::any_of(writer.footprints->list, [&](const Footprint& write) {
           return std::ranges::any_of(reader.list, [&](const Footprint& read) {
             return !read.writes && conflict(read, write);
           });
         });
}

bool repeats(const Member& member, std::span<const Member> earlier) {
  if (!member.footprints || member.link->is_brief)
    return false;
  for (const Member& other : std::views::reverse(earlier)) {
    if (changes_input(other, *member.footprints))
      return false;
    if (are_alike(*other.link, *member.link))
      return true;
  }
  return false;
}

void note_last_use(const Memory* memory, std::span<Member> members) {
  for (Member& member : std::views::reverse(members))
    for (const Command::Access& access : member.link->accesses)
      if (access.memory.get() == memory)
        return member.last_uses.push_back(addresses_of(access));
}

} // namespace

std::vector<const Memory*> abandoned_buffers(std::span<const Link* const> chain) {
  std::vector<const Memory*> abandoned;
  if (std::ranges::all_of(chain, &Link::is_brief))
    return abandoned;
  std::map<const Memory*, uint32_t> uses;
  for (const Link* link : chain)
    for (const Command::Access& access : link->accesses)
      if (++uses[access.memory.get()] == access.memory->references() && is_private(*access.memory))
        abandoned.push_back(access.memory.get());
  return abandoned;
}

std::vector<Member> describe_members(std::span<const Link* const> chain,
                                     std::span<const Memory* const> abandoned) {
  std::vector<Member> members;
  for (const Link* link : chain) {
    Member member{.link = link};
    if (link->liberty >= Liberty::tile) {
      member.buffers = buffers_of(*link);
      member.footprints =
          find_footprints(*link->reach, member.kernel(), link->launch, member.buffers);
    }
    member.repeats = repeats(member, members);
    members.push_back(std::move(member));
  }
  for (const Memory* memory : abandoned)
    note_last_use(memory, members);
  return members;
}

} // namespace weft::chains

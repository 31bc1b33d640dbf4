#include "runtime/chains/joining.hpp"

#include <algorithm>

namespace weft::chains {
namespace {

// Beyond these, a kernel takes long to compile, runs out of registers, or has more streams than the
// memory system follows.
constexpr size_t most_members = 24;
constexpr size_t most_buffers = 16;
constexpr uint32_t most_instructions = 4000;
constexpr uint32_t most_argument_bytes = 2048;

/// The range of kernels that all test their index is rounded up to this, so that groups are whole.
constexpr uint64_t element_multiple = 1024;

template <class Items, class Item>
bool has(const Items& items, const Item& item) {
  return std::ranges::find(items, item) != items.end();
}

bool depends_on_groups(const Member& member) {
  return member.footprints && !member.footprints->by_element && member.kernel().observes_groups;
}

bool stay_in_items(std::span<const Footprint> earlier, std::span<const Footprint> later) {
  for (const Footprint& a : earlier)
    for (const Footprint& b : later)
      if (conflict(a, b) && !meet_in_one_item(a, b))
        return false;
  return true;
}

/// Gathers the joined kernel's arguments.
class Arguments {
public:
  explicit Arguments(JoinOrder& order) : order_(order), kernel_(order.request.kernel) {}

  /// The number of the argument that stands for one of a member's.
  uint32_t number_for(const Member& member, uint32_t position, uint32_t index) {
    const ArgumentInfo& own = member.kernel().arguments[index];
    Identity identity{own.kind, own.size, member.buffers[index]};
    const bool is_shared = is_buffer(own) || has(member.link->reach->steering, index);
    if (is_shared)
      identity.value = integer_at(own, member.launch().arguments);
    const uint32_t number =
        is_shared ? std::ranges::find(identities_, identity) - identities_.begin() : size();
    if (number == size()) {
      identities_.push_back(is_shared ? std::optional(identity) : std::nullopt);
      order_.joining.sources.push_back({position, own.offset, add(own), own.size});
    }
    kernel_.arguments[number].may_write |= own.may_write;
    return number;
  }

  void add_zero() { add({.size = sizeof(uint32_t), .is_integer = true}); }

  std::vector<ArgumentMemory> memories() const {
    std::vector<ArgumentMemory> found;
    for (uint32_t number = 0; number < size(); ++number)
      if (const auto& identity = identities_[number]; identity && identity->buffer.size() != 0)
        found.push_back({number, identity->buffer.begin, identity->buffer.end,
                         kernel_.arguments[number].may_write});
    return found;
  }

private:
  struct Identity {
    ArgumentInfo::Kind kind;
    uint32_t size;
    Interval buffer;
    uint64_t value = 0;

    bool operator==(const Identity&) const = default;
  };

  uint32_t size() const { return identities_.size(); }

  /// Returns its offset. A size is a multiple of the type's alignment.
  uint32_t add(const ArgumentInfo& like) {
    const uint64_t alignment = std::clamp<uint64_t>(like.size & -like.size, 1, max_alignment);
    const uint32_t offset = round_up(kernel_.argument_block_size, alignment);
    kernel_.arguments.push_back(
        {.kind = like.kind, .offset = offset, .size = like.size, .is_integer = like.is_integer});
    order_.joining.block_size = kernel_.argument_block_size = offset + like.size;
    return offset;
  }

  JoinOrder& order_;
  KernelInfo& kernel_;
  std::vector<std::optional<Identity>> identities_;
};

uint32_t module_number(JoinOrder& order, const LoadedProgram& program) {
  std::vector<Bytes>& digests = order.request.modules;
  const uint32_t number = std::ranges::find(digests, program.module_digest()) - digests.begin();
  if (number == digests.size()) {
    digests.push_back(program.module_digest());
    order.programs.push_back(program.binary());
  }
  return number;
}

Range joined_range(const Run& run, const KernelInfo& joined, Device& device) {
  Range range;
  bool all_by_element = true;
  for (const Member* member : run.members()) {
    if (depends_on_groups(*member))
      return member->launch().range;
    if (const std::optional<Footprints>& footprints = member->footprints) {
      range = footprints->range;
      all_by_element &= footprints->by_element;
    }
  }
  if (all_by_element)
    range.global[0] = round_up(range.global[0], element_multiple);
  range.local = device.choose_local_size(joined, range);
  return range;
}

} // namespace

bool Run::has_same_range(const Member& member, const Range& range) const {
  return std::ranges::all_of(members_, [&](const Member* other) {
    Range wanted = other->footprints ? other->footprints->range : Range{};
    if (!depends_on_groups(member) || !depends_on_groups(*other))
      wanted.local = range.local;
    return wanted == range;
  });
}

const char* Run::obstacle_to(const Member& member, const Footprints& footprints) const {
  if (footprints.by_element && !stay_in_items(footprints.list, footprints.list))
    return "has a loop whose trips may depend on each other";
  if (members_.empty())
    return nullptr;
  if (member.repeats)
    return "only repeats an earlier launch";
  if (!has_same_range(member, footprints.range))
    return "has another range than the launch before it";
  if (member.kernel().flushes_denormals != members_.front()->kernel().flushes_denormals)
    return "is built with other options than the launch before it";

  size_t buffers = buffers_.size();
  for (const Interval buffer : member.buffers) {
    const auto overlaps = [&](Interval other) { return other != buffer && other.overlaps(buffer); };
    if (std::ranges::any_of(buffers_, overlaps) || std::ranges::any_of(member.buffers, overlaps))
      return "has a buffer that overlaps another";
    buffers += buffer.size() != 0 && !has(buffers_, buffer);
  }
  if (!stay_in_items(footprints_, footprints.list))
    return "shares bytes with other work-items of an earlier launch";
  if (members_.size() == most_members || buffers > most_buffers ||
      instructions_ + member.link->reach->instructions > most_instructions ||
      argument_bytes_ + member.kernel().argument_block_size > most_argument_bytes)
    return "would make the joined kernel too large";
  return nullptr;
}

const char* Run::take(const Member& member) {
  if (member.link->liberty < Liberty::join)
    return member.link->restriction;
  if (!member.footprints)
    return "has a loop that does not stride over the range";
  if (const char* const obstacle = obstacle_to(member, *member.footprints))
    return obstacle;

  members_.push_back(&member);
  instructions_ += member.link->reach->instructions;
  argument_bytes_ += member.kernel().argument_block_size;
  for (const Interval buffer : member.buffers)
    shares_buffers_ |= has(buffers_, buffer);
  for (const Interval buffer : member.buffers)
    if (buffer.size() != 0 && !has(buffers_, buffer))
      buffers_.push_back(buffer);
  for (const Footprint& footprint : member.footprints->list)
    if (!has(footprints_, footprint))
      footprints_.push_back(footprint);
  return nullptr;
}

bool Run::gains() const {
  return members_.size() > 1 && (shares_buffers_ || members_.front()->link->is_brief);
}

std::optional<JoinOrder> order_join(const Run& run, Device& device) {
  const KernelInfo& first = run.members().front()->kernel();
  JoinOrder order;
  JoinRequest& request = order.request;
  request.kernel = {.name = "joined_" + first.name,
                    .sub_group_size = first.sub_group_size,
                    .needs_uniform_groups = false,
                    .observes_groups = false,
                    .flushes_denormals = first.flushes_denormals};
  Arguments arguments(order);
  std::vector<Interval> last_uses;
  for (const Member* member : run.members()) {
    JoinRequest::Part part{.module = module_number(order, member->link->kernel->program()),
                           .kernel = member->kernel().name,
                           .by_element = member->footprints && member->footprints->by_element};
    for (uint32_t index = 0; index < member->buffers.size(); ++index)
      part.arguments.push_back(arguments.number_for(*member, request.parts.size(), index));
    request.parts.push_back(std::move(part));
    request.kernel.observes_groups |= depends_on_groups(*member);
    last_uses.insert(last_uses.end(), member->last_uses.begin(), member->last_uses.end());
  }
  arguments.add_zero();

  const std::vector<ArgumentMemory> memories = arguments.memories();
  for (const ArgumentMemory& memory : memories)
    if (memory.written && has(last_uses, Interval{memory.begin, memory.end}))
      request.discarded.push_back(memory.index);

  const Range& range = order.joining.range = joined_range(run, request.kernel, device);
  Variant variant{.local_size = size_of_every_group(range),
                  .facts = observe_facts({range, memories})};
  if (!variant.has(Fact::distinct_buffers))
    return std::nullopt;
  device.trim(request.kernel, variant);
  request.code = {
      .target = device.info().target, .kernel = request.kernel.name, .variant = variant};
  return order;
}

} // namespace weft::chains

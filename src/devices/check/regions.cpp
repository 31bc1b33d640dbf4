#include "devices/check/regions.hpp"

#include <algorithm>
#include <cstring>

namespace weft::check {
namespace {

using Kind = ArgumentInfo::Kind;

void make_room(std::unique_ptr<Allocation>& allocation, uint64_t size) {
  if (!allocation || allocation->size() < size)
    allocation = std::make_unique<Allocation>(size);
}

} // namespace

void Regions::bind(const LaunchPlan& plan) {
  plan_ = &plan;
  const CheckCodeInfo& code = plan.kernel.code;
  local_bytes_ = code.local_bytes + plan.launch.dynamic_local_memory;
  make_room(locals_, local_bytes_);
  make_room(block_, plan.launch.arguments.size());
  std::ranges::copy(plan.launch.arguments, arguments());

  objects_.assign(first_argument_object, {});
  objects_[printf_object].size = UINT64_MAX;
  for (size_t index = 0; index < plan.kernel.info.arguments.size(); ++index)
    objects_.push_back(bind_argument(index));
  for (uint32_t index = 0; index < code.variables.size(); ++index) {
    const CheckVariable& variable = code.variables[index];
    const bool is_local = variable.space == MemorySpace::local;
    const bool is_constant = variable.space == MemorySpace::constant;
    objects_.push_back({.size = variable.size,
                        .variable = index,
                        .read_only = is_constant,
                        .is_local = is_local,
                        .shadow = is_local ? &locals_->shadow : nullptr,
                        .shadow_offset = variable.local_offset,
                        .space = variable.space,
                        .name = variable.name});
  }
  if (plan.finds_races)
    decide_who_may_race();
}

Region Regions::bind_argument(size_t index) {
  const ArgumentInfo& argument = plan_->kernel.info.arguments[index];
  std::byte* const slot = arguments() + argument.offset;
  const Region in_block{.begin = slot,
                        .size = argument.size,
                        .space = MemorySpace::private_memory,
                        .name = argument.name};
  if (argument.kind == Kind::value || argument.kind == Kind::sampler)
    return in_block;

  uint64_t word = 0;
  std::memcpy(&word, slot, sizeof word);
  if (argument.kind == Kind::image) {
    static_assert(offsetof(ImageDescriptor, address) == 0);
    others_.push_back(bind_buffer(word, index));
    return in_block;
  }
  if (argument.kind != Kind::local)
    return bind_buffer(word, index);

  const uint64_t offset = plan_->kernel.code.local_bytes + word;
  std::byte* const begin = locals() + offset;
  std::memcpy(slot, static_cast<const void*>(&begin), sizeof begin);
  const std::span<const ArgumentExtent> extents = plan_->launch.extents;
  return {.begin = begin,
          .size =
              extents.empty() ? local_bytes_ - std::min(offset, local_bytes_) : extents[index].size,
          .is_local = true,
          .shadow = &locals_->shadow,
          .shadow_offset = offset,
          .space = MemorySpace::local,
          .name = argument.name};
}

Region Regions::bind_buffer(Address address, size_t index) {
  const ArgumentInfo& argument = plan_->kernel.info.arguments[index];
  const std::span<const ArgumentExtent> extents = plan_->launch.extents;
  const ArgumentExtent extent = extents.empty() ? ArgumentExtent() : extents[index];
  Region region{.begin = reinterpret_cast<std::byte*>(address), .size = extent.size};
  if (const std::shared_ptr<Allocation> allocation = plan_->memory.find(address)) {
    // A pointer into shared memory may go back to its allocation's start.
    region = in_allocation(
        allocation, extent.size != 0 ? address : reinterpret_cast<Address>(allocation->begin()));
    region.size = extent.size != 0 ? std::min(extent.size, region.size) : region.size;
  }
  region.read_only = extent.read_only || argument.kind == Kind::constant;
  const bool may_change = region.shadow && argument.may_write && !region.read_only;
  region.may_race = plan_->finds_races && may_change;
  // What the host's code writes is not seen.
  if (plan_->kernel.info.calls_host && may_change)
    region.shadow->written.mark(region.shadow_offset, region.size);
  region.space = argument.kind == Kind::constant ? MemorySpace::constant : MemorySpace::global;
  region.name = argument.name;
  return region;
}

Region Regions::in_allocation(const std::shared_ptr<Allocation>& allocation, Address address) {
  held_.push_back(allocation);
  if (allocation->is_freed || allocation->owner.value_or(plan_->device) != plan_->device)
    return {.begin = reinterpret_cast<std::byte*>(address),
            .barred =
                allocation->is_freed ? Finding::Kind::released_use : Finding::Kind::wrong_device};
  return {.begin = reinterpret_cast<std::byte*>(address),
          .size = allocation->size() - allocation->offset_of(address),
          .shadow = &allocation->shadow,
          .shadow_offset = allocation->offset_of(address),
          .space = MemorySpace::global};
}

/// Reads of a buffer that nothing in the launch can write need no record.
void Regions::decide_who_may_race() {
  std::vector<Region*> shadowed;
  shadowed.reserve(objects_.size() + others_.size());
  for (Region& region : objects_)
    shadowed.push_back(&region);
  for (Region& region : others_)
    shadowed.push_back(&region);
  std::erase_if(shadowed, [](const Region* region) { return region->shadow == nullptr; });
  for (Region* region : shadowed) {
    region->may_race = region->is_local || std::ranges::any_of(shadowed, [&](const Region* other) {
                         return other->may_race && other->shadow == region->shadow;
                       });
    if (region->may_race)
      region->shadow->history.prepare(plan_->numbering);
    if (region->is_local)
      region->local_slots = region->shadow->history.low_slots(region->shadow_offset / 4);
  }
}

void Regions::unbind() {
  others_.clear();
  reached_.clear();
  held_.clear();
}

void Regions::start_group() {
  if (plan_->kernel.info.calls_host)
    locals_->shadow.written.mark(0, local_bytes_);
  else
    locals_->shadow.written.clear(local_bytes_);
}

const Region* Regions::find_by_address(const CheckItem& item, const std::byte* address) {
  const auto holds = [&](const Region& region) {
    return region.offset_of(item, address) < region.size;
  };
  if (const auto found = std::ranges::find_if(others_, holds); found != others_.end())
    return &*found;
  // Of two arguments with the same buffer, the one that may be written gives no false alarm.
  const Region* best = nullptr;
  for (const Region& region : std::span(objects_).subspan(first_argument_object))
    if (holds(region) && (best == nullptr || best->read_only))
      best = &region;
  if (best != nullptr)
    return best;

  try {
    const std::shared_ptr<Allocation> allocation =
        plan_->memory.find_near(reinterpret_cast<Address>(address));
    if (!allocation)
      return nullptr;
    const Region*& reached = reached_[allocation.get()];
    if (reached != nullptr)
      return reached;
    // An argument's name says more about an access that has just missed it.
    for (const Region& region : std::span(objects_).subspan(first_argument_object))
      if (region.begin == allocation->begin() && region.size == allocation->size())
        return reached = &region;
    const auto start = reinterpret_cast<Address>(allocation->begin());
    Region region = in_allocation(allocation, start);
    region.name = start == plan_->launch.program_variables ? "the program's variables"
                                                           : "memory that is no argument";
    region.may_race = plan_->finds_races && !region.barred;
    if (region.may_race)
      allocation->shadow.history.prepare(plan_->numbering);
    return reached = &others_.emplace_back(region);
  } catch (const std::bad_alloc&) {
    return &objects_[printf_object]; // Unchecked, which is better than a false report.
  }
}

} // namespace weft::check

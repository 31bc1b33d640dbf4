#pragma once

#include "devices/check/launch_plan.hpp"

#include <deque>

namespace weft::check {

/// The bytes that pointers derived from one object may reach.
struct Region {
  static constexpr uint32_t no_variable = UINT32_MAX;

  std::byte* begin = nullptr;
  uint64_t size = 0;
  uint32_t variable = no_variable; ///< If it is one, CheckItem::variables has its address
  bool read_only = false;
  bool is_local = false;
  bool may_race = false;
  Shadow* shadow = nullptr; ///< Null for private and constant variables
  uint64_t shadow_offset = 0;
  const History::Slot* local_slots = nullptr; ///< The first low slots, if it is local and may race
  MemorySpace space = MemorySpace::global;
  std::string_view name;
  /// What every access is, if the memory is freed or another device's. Its size is then zero.
  std::optional<Finding::Kind> barred;

  uint64_t offset_of(const CheckItem& item, const std::byte* address) const {
    return reinterpret_cast<Address>(address) -
           reinterpret_cast<Address>(variable == no_variable ? begin : item.variables[variable]);
  }
};

/// One thread's view of the memory of a launch, with its own arguments and local memory.
class Regions {
public:
  /// Throws std::bad_alloc.
  void bind(const LaunchPlan& plan);
  /// Lets go of the launch's allocations.
  void unbind();
  void start_group();

  std::byte* arguments() const { return block_->begin(); }
  std::byte* locals() const { return locals_->begin(); }

  /// That of unknown_object is empty.
  const Region& object(uint32_t object) const { return objects_[object]; }

  /// Null if the object is unknown and the address lies in or near none.
  const Region* find(const CheckItem& item, uint32_t object, const std::byte* address) {
    return object != unknown_object ? &objects_[object] : find_by_address(item, address);
  }

private:
  Region bind_argument(size_t index);
  Region bind_buffer(Address address, size_t index);
  Region in_allocation(const std::shared_ptr<Allocation>& allocation, Address address);
  void decide_who_may_race();
  const Region* find_by_address(const CheckItem& item, const std::byte* address);

  const LaunchPlan* plan_ = nullptr;
  std::unique_ptr<Allocation> block_;
  std::unique_ptr<Allocation> locals_;
  uint64_t local_bytes_ = 0;
  std::vector<Region> objects_;
  std::deque<Region> others_; ///< Pixels, and what the kernel has reached without an argument
  std::map<const Allocation*, const Region*> reached_; ///< The latter
  std::vector<std::shared_ptr<Allocation>> held_;
};

} // namespace weft::check

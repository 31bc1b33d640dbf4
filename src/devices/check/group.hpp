#pragma once

#include "devices/check/faults.hpp"
#include "devices/check/fiber.hpp"
#include "devices/check/regions.hpp"
#include "devices/check/touches.hpp"

namespace weft::check {

/// The epochs that the last barriers to order global and local memory began.
struct Fenced {
  uint32_t global = 0;
  uint32_t local = 0;

  uint32_t of(const Region& region) const { return region.is_local ? local : global; }
  void pass(uint32_t flags, uint32_t epoch) {
    global = (flags & (global_fence | image_fence)) != 0 ? epoch : global;
    local = (flags & local_fence) != 0 ? epoch : local;
  }
};

struct Item : CheckItem {
  enum class State : uint8_t { fresh, runnable, paused, meeting, finished };

  State state = State::fresh;
  uint32_t index = 0; ///< Its linear local id
  uint32_t epoch = 0; ///< See Record::epoch
  Fenced fenced;      ///< Among its sub-group
  /// After an acquiring atomic, the checker cannot tell what is ordered, and reports no race.
  bool acquired_global = false;
  bool acquired_local = false;

  uint32_t atomics = 0; ///< How many it has done
  uint32_t site = 0;    ///< Where it is meeting others
  uint32_t value = 0;
  uint32_t wanted_lane = 0;
  uint32_t result = 0;

  Fiber fiber = nullptr;
  std::byte* stack = nullptr;
};

/// The local array that a site last read a whole word of.
struct LocalWords {
  const std::byte* begin = nullptr;
  const History::Slot* slots = nullptr;
  uint32_t count = 0;
  uint32_t object = 0;
};

/// Runs work-groups, one after another, on one thread. Each work-item runs until it meets others.
class Group : public CheckGroup {
public:
  /// Takes groups from `next` until there is none left, and says whether it found a fault. Throws
  /// std::bad_alloc.
  bool run(const LaunchPlan& plan, std::atomic<uint64_t>& next);

  const LaunchPlan& plan() const { return *plan_; }
  const CheckSite& site(uint32_t number) const { return sites_[number]; }
  uint64_t number() const { return number_; }
  /// The Record::item of its first work-item.
  uint32_t first_item() const { return first_item_; }
  /// The epoch in which the last barrier of the whole group left its work-items.
  uint32_t epoch() const { return epoch_; }
  const Fenced& fenced() const { return fenced_; }

  /// Before each atomic. Now and then it lets the others run, since it may be waiting for them.
  void give_way(Item& item);

  Regions regions;
  Faults faults;
  Touches touches;
  std::vector<LocalWords> local_words; ///< By site

private:
  void start_group(uint64_t group);
  void run_sub_group(std::span<Item> items);
  void resume(Item& item);
  bool complete_sub_group_meeting(std::span<Item> items);
  bool wake_paused();
  bool complete_barrier();
  void report_divergence(Item& waiting, const Item& absent);
  static uint32_t meet(CheckItem* item, uint32_t site, uint32_t value, uint32_t lane);

  const LaunchPlan* plan_ = nullptr;
  const CheckSite* sites_ = nullptr;
  uint64_t number_ = 0;
  uint32_t first_item_ = 0;
  uint32_t epoch_ = 0;
  Fenced fenced_;
  std::vector<Item> items_;
  Stacks stacks_;
  Fiber scheduler_ = nullptr;
};

} // namespace weft::check

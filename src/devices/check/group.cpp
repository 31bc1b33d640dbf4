#include "devices/check/group.hpp"

#include "devices/check/accesses.hpp"
#include "support/arch/processor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace weft::check {
namespace {

using SiteKind = CheckSite::Kind;
using State = Item::State;

/// For the hooks, which report from the work-item's stack, and for functions that a debugger calls.
constexpr uint64_t spare_stack_bytes = 128 << 10;

uint32_t next_epoch(uint32_t epoch) {
  return std::min(epoch + 1, Record::last_epoch);
}

} // namespace

bool Group::run(const LaunchPlan& plan, std::atomic<uint64_t>& next) {
  plan_ = &plan;
  sites_ = plan.kernel.code.sites.data();
  regions.unbind();
  regions.bind(plan);
  local_words.assign(plan.kernel.code.sites.size(), {});
  stacks_.reserve(plan.group_items, plan.kernel.stack_bytes + spare_stack_bytes);
  items_.reserve(plan.group_items);
  static_cast<CheckGroup&>(*this) = {.range = plan.launch.range,
                                     .groups = plan.groups,
                                     .arguments = regions.arguments(),
                                     .locals = regions.locals(),
                                     .program_variables = plan.launch.program_variables,
                                     .printf_buffer = plan.launch.printf_buffer,
                                     .hooks = access_hooks(plan.launch.footprint != nullptr)};
  hooks.meet = meet;
  const KernelFloatModes modes(plan.kernel.info.flushes_denormals);

  // Long runs keep the threads out of each other's cache lines.
  const uint64_t count = plan.group_count();
  const uint64_t run_length = std::max<uint64_t>(count / 1024, 1);
  for (uint64_t first = 0; (first = next.fetch_add(run_length)) < count;)
    for (uint64_t group = first; group < std::min(first + run_length, count); ++group) {
      start_group(group);
      do {
        for (size_t lane = 0; lane < items_.size(); lane += plan.sub_group_size)
          run_sub_group(std::span(items_).subspan(
              lane, std::min<size_t>(plan.sub_group_size, items_.size() - lane)));
      } while (wake_paused() || complete_barrier());
    }
  const bool had_fault = !faults.is_empty();
  faults.flush();
  touches.flush(plan);
  regions.unbind();
  return had_fault;
}

void Group::start_group(uint64_t group) {
  number_ = group;
  first_item_ = plan_->first_item + group * plan_->group_items;
  epoch_ = 0;
  fenced_ = {};
  id = plan_->group_id(group);
  size = plan_->group_size(id);
  regions.start_group();

  Size3 origin{};
  for (size_t axis = 0; axis < 3; ++axis)
    origin[axis] = range.offset[axis] + id[axis] * range.local[axis];
  items_.clear();
  for (uint64_t z = 0; z < size[2]; ++z)
    for (uint64_t y = 0; y < size[1]; ++y)
      for (uint64_t x = 0; x < size[0]; ++x) {
        const auto index = static_cast<uint32_t>(items_.size());
        Item& item = items_.emplace_back();
        item.group = this;
        item.global_id = {origin[0] + x, origin[1] + y, origin[2] + z};
        item.local_id = {x, y, z};
        item.lane = index & (plan_->sub_group_size - 1); // A power of two
        item.index = index;
      }
}

/// Until one of them has paused, or each has finished or waits at a barrier of the whole group.
void Group::run_sub_group(std::span<Item> items) {
  do {
    for (Item& item : items)
      if (item.state <= State::runnable)
        resume(item);
  } while (std::ranges::count(items, State::paused, &Item::state) == 0 &&
           complete_sub_group_meeting(items));
}

void Group::resume(Item& item) {
  if (std::exchange(item.state, State::finished) == State::fresh) {
    item.stack = stacks_.take();
    weft_start_fiber(&scheduler_, item.stack,
                     reinterpret_cast<void (*)(void*)>(plan_->kernel.entry),
                     static_cast<CheckItem*>(&item));
  } else {
    weft_switch_fiber(&scheduler_, item.fiber);
  }
  if (item.state == State::finished)
    stacks_.give_back(item.stack);
}

uint32_t Group::meet(CheckItem* check_item, uint32_t site, uint32_t value, uint32_t lane) {
  auto& item = static_cast<Item&>(*check_item);
  item.state = State::meeting;
  item.site = site;
  item.value = value;
  item.wanted_lane = lane;
  weft_switch_fiber(&item.fiber, static_cast<Group*>(item.group)->scheduler_);
  return item.result;
}

void Group::give_way(Item& item) {
  constexpr uint32_t atomics_in_a_turn = 256;
  if (++item.atomics % atomics_in_a_turn != 0)
    return;
  item.state = State::paused;
  weft_switch_fiber(&item.fiber, scheduler_);
}

bool Group::wake_paused() {
  bool any = false;
  for (Item& item : items_)
    if (item.state == State::paused) {
      item.state = State::runnable;
      any = true;
    }
  return any;
}

/// The earliest meeting goes first, so that those who are ahead wait for the rest to catch up.
bool Group::complete_sub_group_meeting(std::span<Item> items) {
  uint32_t earliest = UINT32_MAX;
  for (const Item& item : items)
    if (item.state == State::meeting && site(item.site).kind != SiteKind::barrier)
      earliest = std::min(earliest, item.site);
  if (earliest == UINT32_MAX)
    return false;

  const auto is_here = [&](const Item& item) {
    return item.state == State::meeting && item.site == earliest;
  };
  uint32_t ballot = 0;
  uint32_t latest = 0;
  for (const Item& item : items) {
    ballot |= is_here(item) && item.value != 0 ? 1U << item.lane : 0;
    latest = std::max(latest, item.epoch);
  }
  const SiteKind kind = site(earliest).kind;
  for (Item& item : items) {
    if (!is_here(item))
      continue;
    if (kind == SiteKind::sub_group_barrier)
      item.fenced.pass(item.value, item.epoch = next_epoch(latest));
    item.result = kind == SiteKind::ballot ? ballot : items[item.wanted_lane % items.size()].value;
    item.state = State::runnable;
  }
  return true;
}

/// Returns false once every work-item has finished.
bool Group::complete_barrier() {
  const auto waiting = std::ranges::find(items_, State::meeting, &Item::state);
  if (waiting == items_.end())
    return false;
  const Item* absent = nullptr;
  bool acquired = false;
  for (const Item& item : items_) {
    if (absent == nullptr && (item.state != State::meeting || item.site != waiting->site))
      absent = &item;
    acquired |= item.acquired_global;
    epoch_ = std::max(epoch_, item.epoch);
  }
  if (absent != nullptr && checking())
    report_divergence(*waiting, *absent);

  epoch_ = next_epoch(epoch_);
  fenced_.pass(waiting->value, epoch_);
  for (Item& item : items_) {
    item.epoch = epoch_;
    item.acquired_global = acquired;
    item.acquired_local = false;
    if (item.state == State::meeting)
      item.state = State::runnable;
  }
  return true;
}

void Group::report_divergence(Item& waiting, const Item& absent) {
  waiting.stop |= faults.add({Finding::Kind::barrier_divergence, waiting.site}, [&] {
    const auto arrived = std::ranges::count_if(items_, [&](const Item& item) {
      return item.state == State::meeting && item.site == waiting.site;
    });
    const bool has_returned = absent.state == State::finished;
    return Finding{
        .message = fmt::format("only {} of a group's {} work-items reach this barrier", arrived,
                               items_.size()),
        .kernel = plan_->kernel.info.name,
        .dimensions = static_cast<uint32_t>(range.dimensions),
        .culprits = {plan_->culprit("barrier", number_, waiting.index, site(waiting.site).line),
                     plan_->culprit(has_returned ? "return" : "barrier", number_, absent.index,
                                    has_returned ? 0 : site(absent.site).line)}};
  });
}

} // namespace weft::check

#include "devices/check/screen/binding.hpp"

#include "artifact/evaluation.hpp"

#include <algorithm>
#include <cstring>

namespace weft::check {
namespace {

using Source = ScreenedObject::Source;
using Watch = ObjectPlan::Watch;

/// The first and last byte of each object that the launch can touch, if nothing stops it.
std::vector<std::optional<Bounds>> find_reached(const LaunchPlan& plan, const Survey& survey) {
  const Launch& launch = plan.launch;
  std::vector<std::optional<Bounds>> reached(survey.objects.size());
  const Evaluation all(survey.terms, plan.kernel.info, launch.range, launch.arguments,
                       items_of(launch.range), Evaluation::Keep::limits);
  all.for_each(survey.touches, [&](const Touch& touch, const Evaluation& values) {
    Bounds bytes = values.exact(touch.offset, true).over(values.items());
    bytes.high += std::max(touch.size, 1U) - 1;
    reached[touch.argument] = bytes.hull(reached[touch.argument].value_or(bytes));
  });
  return reached;
}

class Binder {
public:
  Binder(Binding& binding, const LaunchPlan& plan, const Survey& survey, bool general)
      : binding_(binding), request_(binding.request), plan_(plan), launch_(plan.launch),
        survey_(survey), general_(general) {}

  void run() {
    request_.bounds_only = settings().check_bounds_only;
    count_stamps();
    if (binding_.obstacle != nullptr)
      return;
    const std::vector<std::optional<Bounds>> reached = find_reached(plan_, survey_);
    for (size_t index = 0; index < reached.size(); ++index)
      bind(survey_.objects[index], reached[index]);
    gather_areas();
    for (Area& area : binding_.areas)
      choose_watch(area);
    observe_variant();
  }

private:
  void refuse_if(bool condition, const char* obstacle) {
    binding_.obstacle = condition ? obstacle : binding_.obstacle;
  }

  void count_stamps() {
    const uint64_t groups = plan_.group_count();
    const uint64_t most = request_.bounds_only ? largest_extent : record::most_stamps;
    const uint64_t for_one_epoch = groups > most ? UINT64_MAX : groups * (plan_.group_items + 1);
    refuse_if(for_one_epoch > most || std::ranges::max(launch_.range.global) > most,
              "has too many work-items");
    binding_.epochs = record::most_stamps / for_one_epoch;
  }

  void bind(const ScreenedObject& object, const std::optional<Bounds>& reached) {
    BoundObject bound{.size = object.size};
    if (object.space == MemorySpace::global)
      bound = find_in_memory(object);
    else if (object.source == Source::argument)
      bound.size = launch_.extents[object.argument].size;
    else
      refuse_if(object.place % object.alignment != 0, "reads a struct argument out of line");
    refuse_if(bound.start % object.alignment != 0, "has a pointer that is not aligned");
    if (reached) {
      bound.first = std::clamp<Wide>(reached->low, 0, bound.size);
      bound.end = std::clamp<Wide>(reached->high + 1, bound.first, bound.size);
    }
    const bool is_watched = object.space == MemorySpace::local && !request_.bounds_only;
    request_.objects.push_back(
        {.in_bounds = !general_ && (!reached || (reached->low >= 0 && reached->high < bound.size)),
         .watch = is_watched ? Watch::races : Watch::nothing,
         .granule = is_watched ? object.granule : 0});
    binding_.objects.push_back(std::move(bound));
  }

  /// It is empty if the kernel may not use it at all.
  BoundObject find_in_memory(const ScreenedObject& object) {
    BoundObject bound{.start = launch_.program_variables};
    ArgumentExtent extent;
    if (object.source != Source::program_variables) {
      std::memcpy(&bound.start, &launch_.arguments[object.place], sizeof bound.start);
      const ArgumentInfo::Kind kind = plan_.kernel.info.arguments[object.argument].kind;
      if (kind != ArgumentInfo::Kind::value)
        extent = launch_.extents[object.argument];
      extent.read_only |= kind == ArgumentInfo::Kind::constant;
    }
    refuse_if(extent.read_only && object.is_changed(), "may write to a read-only buffer");
    const std::shared_ptr<Allocation> found = plan_.memory.find(bound.start);
    if (!found || found->is_freed || found->owner.value_or(plan_.device) != plan_.device)
      return bound;
    bound.size = found->size() - found->offset_of(bound.start);
    bound.size = extent.size != 0 ? std::min(extent.size, bound.size) : bound.size;
    bound.allocation = found;
    return bound;
  }

  void gather_areas() {
    const std::vector<BoundObject>& objects = binding_.objects;
    std::vector<size_t> order;
    for (size_t index = 0; index < objects.size(); ++index)
      if (survey_.objects[index].space == MemorySpace::global)
        order.push_back(index);
    std::ranges::sort(order, {},
                      [&](size_t index) { return objects[index].start + objects[index].first; });
    for (const size_t index : order) {
      const BoundObject& bound = objects[index];
      const ScreenedObject& object = survey_.objects[index];
      // An access covers whole granules, so it cannot use a part of one at either end.
      const Address begin = bound.start + round_up(bound.first, object.granule);
      const Address end = std::max(begin, bound.start + bound.end - bound.end % object.granule);
      if (binding_.areas.empty() || begin >= binding_.areas.back().end ||
          bound.allocation != binding_.areas.back().allocation)
        binding_.areas.push_back({.allocation = bound.allocation, .begin = begin});
      Area& area = binding_.areas.back();
      area.begin = std::min(area.begin, begin);
      area.end = std::max(area.end, end);
      area.objects.push_back(index);
      area.granule = std::min(area.granule, object.granule);
      area.is_read |= object.has(CheckSite::Kind::read);
      area.is_written |= object.has(CheckSite::Kind::write);
      area.has_atomics |= object.has_atomics();
      area.is_changed |= object.is_changed();
    }
  }

  void choose_watch(Area& area) {
    const bool is_shared = area.allocation && !area.allocation->owner;
    // The host could have seen what the undone launch did.
    refuse_if(is_shared && survey_.may_wait && (area.has_atomics || area.is_changed),
              "may wait for the host");
    refuse_if(launch_.footprint != nullptr && area.has_atomics &&
                  (area.is_read || area.is_written || survey_.acquires),
              "may order itself after another command");
    if (request_.bounds_only) {
      // The host may be writing beside the kernel, so only what the kernel changed can be undone.
      const bool is_proved = std::ranges::all_of(request_.objects, &ObjectPlan::in_bounds);
      area.watch = is_shared && area.is_changed && !is_proved ? Watch::uses : Watch::nothing;
    } else if (area.is_changed) {
      area.watch = area.is_read || area.has_atomics ? Watch::races : Watch::writers;
    } else if (launch_.footprint != nullptr || general_) {
      area.watch = Watch::uses;
    } else if (area.size() != 0 &&
               area.allocation->shadow.written.share_of(area.allocation->offset_of(area.begin),
                                                        area.size()) != WrittenBytes::Share::all) {
      area.watch = Watch::unwritten;
    }
    if (area.watch != Watch::nothing)
      for (const size_t index : area.objects) {
        request_.objects[index].watch = area.watch;
        request_.objects[index].granule = area.granule;
      }
  }

  void observe_variant() {
    const Range& range = launch_.range;
    std::vector<ArgumentMemory> memories;
    bool overlaps = false;
    for (const Area& area : binding_.areas) {
      overlaps |= area.is_changed &&
                  (area.objects.size() > 1 || !area.allocation || !area.allocation->owner);
      for (const size_t index : area.objects) {
        const uint64_t size = binding_.objects[index].size;
        memories.push_back({.end = std::max(size, size / area.granule * sizeof(uint32_t))});
      }
    }
    const FactSet facts = observe_facts({range, memories, plan_.threads});
    Variant& variant = request_.variant;
    for (const Fact fact : {Fact::small_ids, Fact::small_buffers})
      if (facts.has(fact))
        variant.facts.add(fact);
    if (general_)
      return;
    for (const Fact fact : {Fact::zero_offset, Fact::tall_range, Fact::few_items})
      if (facts.has(fact))
        variant.facts.add(fact);
    if (!overlaps)
      variant.facts.add(Fact::distinct_buffers);
    if (survey_.observes_groups && plan_.group_count() * plan_.group_items ==
                                       range.global[0] * range.global[1] * range.global[2])
      std::ranges::copy(range.local, variant.local_size.begin());
  }

  Binding& binding_;
  ScreenRequest& request_;
  const LaunchPlan& plan_;
  const Launch& launch_;
  const Survey& survey_;
  bool general_;
};

} // namespace

Binding::Binding(const LaunchPlan& plan, const Survey& survey, bool general) {
  Binder(*this, plan, survey, general).run();
}

} // namespace weft::check

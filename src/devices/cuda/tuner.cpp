#include "devices/cuda/tuner.hpp"

#include "artifact/wire.hpp"
#include "devices/cuda/grid.hpp"
#include "devices/cuda/pattern.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace weft::cuda {
namespace {

/// A smaller launch is never timed, so that it costs the host as little as it can.
constexpr uint64_t fewest_items = 512;
/// The launch itself takes much of a shorter time.
constexpr double shortest_launch_ms = 0.015;
/// What a case's launches must have taken together for its forms to be made.
constexpr double least_total_ms = 0.5;
/// The first case of a size needs two launches, to see what changes. Later ones need more.
constexpr uint64_t launches_for_each_case = 2;
/// Further cases of one size take for granted only what all the earlier ones did.
constexpr size_t exact_cases = 2;
constexpr size_t most_cases = 24;
constexpr size_t most_verdicts = 12;
/// An application may enqueue all its launches before the first has run. While the best form is
/// open, one waits on the host after this much work, which idles the card for under a hundredth.
constexpr double longest_queue_ms = 10;
constexpr double assumed_launch_ms = 0.5;

} // namespace

Tuner::~Tuner() {
  for (const Timing& timing : timings_)
    workshop_.card.releaser.release([timing] {
      driver().cuEventDestroy_v2(timing.start);
      driver().cuEventDestroy_v2(timing.end);
    });
}

Tuner::Choice Tuner::choose(const Launch& launch) {
  if (kernel_.verifies_facts)
    return take_turn(launch);
  if (volume(launch.range.global) < fewest_items)
    return {};
  const std::lock_guard lock(mutex_);
  if (!std::exchange(has_recalled_, true))
    recall();
  collect_timings();
  Case* const found = find_case(launch);
  if (!found)
    return {};
  if (found->stage == Case::Stage::recalled)
    load_verdict(*found);
  if (found->stage == Case::Stage::decided)
    return {.form = found->best};

  Choice choice = found->stage == Case::Stage::watched ? watch(*found, launch) : compete(*found);
  found->queued_ms += found->time_ms.value_or(assumed_launch_ms);
  choice.should_wait = !choice.is_settled && found->queued_ms > longest_queue_ms;
  if (choice.should_wait)
    found->queued_ms = 0;
  return choice;
}

/// The first launch runs the plain code, and the next ones wait for each form, whatever their size.
Tuner::Choice Tuner::take_turn(const Launch& launch) {
  const std::lock_guard lock(mutex_);
  if (!next_number_) {
    next_number_ = 0;
    return {.is_settled = false};
  }
  while (*next_number_ < most_forms) {
    const KernelCode code =
        workshop_.source->compile({pattern_of(kernel_, launch), (*next_number_)++});
    if (std::unique_ptr<Form> form = workshop_.load(workshop_.assemble(code))) {
      log(fmt::format("kernel {}: verifying form [{}]", kernel_.name, code.mapping.name));
      return {.form = verified_.emplace_back(std::move(form)).get(), .is_settled = false};
    }
  }
  return {};
}

Tuner::Case* Tuner::find_case(const Launch& launch) {
  const SizeClass size = size_class(launch.range);
  // A watched case is the last of its size, and takes the launches that no other does.
  for (Case& each : cases_)
    if (each.verdict.size == size &&
        (each.stage == Case::Stage::watched || follows(each.verdict.pattern, kernel_, launch)))
      return &each;
  if (cases_.size() >= most_cases)
    return nullptr;
  Case& added = cases_.emplace_back();
  added.verdict = {.pattern = pattern_of(kernel_, launch), .size = size};
  return &added;
}

Tuner::Choice Tuner::watch(Case& watched, const Launch& launch) {
  LaunchPattern& pattern = watched.verdict.pattern;
  if (!follows(pattern, kernel_, launch))
    keep_common(pattern, pattern_of(kernel_, launch));
  ++watched.launches;
  const bool is_short = watched.time_ms && *watched.time_ms < shortest_launch_ms;
  const auto is_alike = [&](const Case& other) {
    return other.verdict.size == watched.verdict.size;
  };
  const size_t alike = is_short ? 0 : std::ranges::count_if(cases_, is_alike);
  if (is_short || watched.launches < launches_for_each_case * alike ||
      watched.time_ms.value_or(0) * static_cast<double>(watched.launches) < least_total_ms)
    return {.is_settled = is_short,
            .timed_for = watched.launches >= 2 * watched.timed_at ? &watched : nullptr};

  for (const Case& other : cases_)
    if (alike > exact_cases && is_alike(other) && &other != &watched)
      keep_common(pattern, other.verdict.pattern);
  watched.contest.emplace(workshop_, pattern, kernel_.name);
  watched.stage = Case::Stage::contested;
  return {.is_settled = false};
}

Tuner::Choice Tuner::compete(Case& contested) {
  Contest& contest = contested.contest.value();
  contest.advance();
  if (const std::optional<Contest::Trial> trial = contest.next())
    return {.form = contest.form_of(*trial),
            .is_settled = false,
            .timed_for = &contested,
            .trial = trial};
  if (!contest.is_over())
    return {.form = contest.leader(), .is_settled = false};

  contested.stage = Case::Stage::decided;
  contested.best = contest.leader();
  if (std::optional<FormBinary> best = contest.verdict()) {
    contested.verdict.best = std::move(*best);
    contested.is_kept = true;
    remember();
  }
  return {.form = contested.best};
}

void Tuner::time(const Choice& choice, const Launch& launch, StreamHandle stream,
                 const std::function<void()>& enqueue) {
  const Timing timing{create_event(0), create_event(0), volume(launch.range.global),
                      choice.timed_for, choice.trial};
  check(driver().cuEventRecord(timing.start, stream), "time a kernel");
  enqueue();
  check(driver().cuEventRecord(timing.end, stream), "time a kernel");
  const std::lock_guard lock(mutex_);
  timings_.push_back(timing);
  timing.owner->timed_at = timing.owner->launches;
  if (timing.trial)
    timing.owner->contest.value().begin(*timing.trial);
}

void Tuner::collect_timings() {
  for (; !timings_.empty(); timings_.pop_front()) {
    const Timing& timing = timings_.front();
    float milliseconds = 0;
    if (driver().cuEventQuery(timing.end) != Result::success ||
        driver().cuEventElapsedTime(&milliseconds, timing.start, timing.end) != Result::success)
      return;
    driver().cuEventDestroy_v2(timing.start);
    driver().cuEventDestroy_v2(timing.end);
    timing.owner->time_ms = milliseconds;
    if (timing.trial)
      timing.owner->contest.value().end(*timing.trial,
                                        milliseconds / static_cast<double>(timing.items));
  }
}

void Tuner::recall() {
  const std::optional<Bytes> note = workshop_.source->recall(workshop_.topic("verdicts"));
  if (!note)
    return;
  for (Verdict& verdict : decode<std::vector<Verdict>>(*note)) {
    Case& added = cases_.emplace_back();
    added.verdict = std::move(verdict);
    added.stage = Case::Stage::recalled;
    added.is_kept = true;
  }
}

// A form is a luxury: if it cannot be loaded, launches run the plain code.
void Tuner::load_verdict(Case& recalled) const try {
  recalled.stage = Case::Stage::decided;
  recalled.recalled = workshop_.load(recalled.verdict.best);
  recalled.best = recalled.recalled.get();
} catch (const std::exception& error) {
  log(error.what());
}

void Tuner::remember() const {
  std::vector<Verdict> verdicts;
  for (const Case& each : cases_)
    if (each.is_kept)
      verdicts.push_back(each.verdict);
  while (verdicts.size() > most_verdicts)
    verdicts.erase(verdicts.begin());
  workshop_.source->remember(workshop_.topic("verdicts"), encode(verdicts));
}

} // namespace weft::cuda

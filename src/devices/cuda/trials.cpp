#include "devices/cuda/trials.hpp"

#include <algorithm>
#include <cmath>

namespace weft::cuda {
namespace {

constexpr size_t trials_of_a_form = 3;
/// A less promising form has to be faster by more than noise.
constexpr double margin = 1.02;

} // namespace

std::optional<double> Trials::time_of(Form& form) {
  if (form.time)
    return form.time;
  double least = INFINITY;
  for (const Trial& trial : form.trials) {
    float milliseconds = 0;
    if (driver().cuEventElapsedTime(&milliseconds, trial.start, trial.end) != Result::success)
      return std::nullopt;
    least = std::min(least, milliseconds / static_cast<double>(trial.items));
  }
  return form.time = least;
}

size_t Trials::choose(const std::function<bool(size_t)>& suits) {
  std::vector<size_t> contenders;
  for (size_t form = 0; form < forms_.size(); ++form) {
    if (!suits(form))
      continue;
    contenders.push_back(form);
    // A kernel that is launched once pays for compiling one form only.
    const std::lock_guard lock(mutex_);
    if (forms_[form].trials.empty())
      break;
  }
  if (contenders.front() == forms_.size() - 1)
    return contenders.front();

  const std::lock_guard lock(mutex_);
  const size_t next =
      std::ranges::min(contenders, {}, [&](size_t form) { return forms_[form].trials.size(); });
  if (forms_[next].trials.size() < trials_of_a_form) {
    forms_[next].wanted = true;
    return next;
  }
  size_t best = contenders.front();
  for (const size_t form : contenders) {
    const std::optional<double> time = time_of(forms_[form]);
    if (!time)
      return contenders.front();
    if (*time * margin < *forms_[best].time)
      best = form;
  }
  return best;
}

std::vector<EventHandle> Trials::events() const {
  std::vector<EventHandle> events;
  for (const Form& form : forms_)
    for (const Trial& trial : form.trials)
      events.insert(events.end(), {trial.start, trial.end});
  return events;
}

} // namespace weft::cuda

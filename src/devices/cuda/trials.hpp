#pragma once

#include "devices/cuda/driver.hpp"

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace weft::cuda {

/// Finds the fastest of a kernel's forms, which all give the same results, by timing its first few
/// launches in each of them in turn. Forms are numbered from the most promising to the plain one.
class Trials {
public:
  explicit Trials(size_t forms) : forms_(forms) {}

  /// The form for the next launch, among those that suit it. The last form always does.
  size_t choose(const std::function<bool(size_t)>& suits);

  /// Calls `enqueue`, between two events if the form still has to be timed.
  template <class Enqueue>
  void run(size_t form, uint64_t items, StreamHandle stream, Enqueue enqueue) {
    if (!forms_[form].wanted.load(std::memory_order_relaxed) ||
        !forms_[form].wanted.exchange(false))
      return enqueue();
    const Trial trial{create_event(0), create_event(0), items};
    check(driver().cuEventRecord(trial.start, stream), "time a kernel");
    enqueue();
    check(driver().cuEventRecord(trial.end, stream), "time a kernel");
    const std::lock_guard lock(mutex_);
    forms_[form].trials.push_back(trial);
  }

  /// For the owner to destroy.
  std::vector<EventHandle> events() const;

private:
  struct Trial {
    EventHandle start;
    EventHandle end;
    uint64_t items;
  };

  struct Form {
    std::atomic<bool> wanted = false; ///< Its next launch is a trial
    std::vector<Trial> trials;
    std::optional<double> time; ///< The least for one work-item, once all its trials have ended
  };

  static std::optional<double> time_of(Form& form);

  std::mutex mutex_;
  std::vector<Form> forms_;
};

} // namespace weft::cuda

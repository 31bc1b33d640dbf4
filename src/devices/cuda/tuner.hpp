#pragma once

#include "artifact/program_info.hpp"
#include "devices/cuda/contest.hpp"

#include <deque>
#include <list>
#include <mutex>

namespace weft::cuda {

/// Decides in which form each launch of one variant runs. Its methods need the card's context to be
/// current.
///
/// Launches of one size class that have taken a while together become a case, with what they had in
/// common as its pattern. A contest finds the case's best form, and the cache keeps the verdict.
/// Until then launches run the plain code, so none waits for another compile.
class Tuner {
  struct Case;

public:
  struct Choice {
    const Form* form = nullptr; ///< Null for the plain code. It lasts as long as the tuner.
    bool is_settled = true;     ///< Such launches need no timing, and will get no better form
    /// So much is queued that the launch had better wait for its turn, and then choose again.
    bool should_wait = false;
    Case* timed_for = nullptr;
    std::optional<Contest::Trial> trial{};
  };

  Tuner(const KernelInfo& kernel, Workshop workshop)
      : kernel_(kernel), workshop_(std::move(workshop)) {}
  ~Tuner();

  Choice choose(const Launch& launch);
  /// Calls `enqueue` between two events, for a choice that is `timed_for` a case.
  void time(const Choice& choice, const Launch& launch, StreamHandle stream,
            const std::function<void()>& enqueue);

private:
  struct Case {
    enum class Stage : uint8_t { watched, contested, recalled, decided };

    Verdict verdict; ///< While it is watched, the pattern still shrinks
    Stage stage = Stage::watched;
    bool is_kept = false; ///< By the cache
    uint64_t launches = 0;
    uint64_t timed_at = 0;         ///< The number of launches at the last timing
    std::optional<double> time_ms; ///< Of a recent launch
    double queued_ms = 0;          ///< Since a launch last waited
    std::optional<Contest> contest;
    std::unique_ptr<Form> recalled;
    const Form* best = nullptr;
  };

  struct Timing {
    EventHandle start;
    EventHandle end;
    uint64_t items;
    Case* owner;
    std::optional<Contest::Trial> trial;
  };

  Choice take_turn(const Launch& launch);
  Case* find_case(const Launch& launch);
  Choice watch(Case& watched, const Launch& launch);
  Choice compete(Case& contested);
  void collect_timings();
  void recall();
  void load_verdict(Case& recalled) const;
  void remember() const;

  const KernelInfo& kernel_;
  Workshop workshop_;
  std::mutex mutex_;
  bool has_recalled_ = false;
  std::list<Case> cases_;
  std::deque<Timing> timings_;

  // For a kernel that verifies facts.
  std::optional<uint32_t> next_number_;
  std::vector<std::unique_ptr<Form>> verified_;
};

} // namespace weft::cuda

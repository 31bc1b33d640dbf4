#pragma once

#include "devices/check/screen/trial.hpp"
#include "runtime/device/code_source.hpp"

namespace weft::check {

/// A kernel's screens, and the choice between them and the fibers. Only the thread that runs the
/// launches uses it.
class Screens {
public:
  explicit Screens(std::shared_ptr<const CodeSource> source) : source_(std::move(source)) {}

  /// True if the launch has run, and has no fault. Otherwise it is still to run, on the fibers.
  bool try_launch(const LaunchPlan& plan, Cores& cores, Scratch& scratch);
  void charge_fibers(const LaunchPlan& plan, uint64_t ns, bool had_fault);

private:
  struct Screen {
    ScreenRequest request;
    std::unique_ptr<Executable> executable;
    bool may_suspect;
  };

  double expected_fiber_ns(const LaunchPlan& plan) const;
  const Screen* find(const ScreenRequest& request) const;
  /// Null if the launch is not to be screened.
  const Screen* choose(const LaunchPlan& plan, Cores& cores, std::optional<Binding>& binding);

  std::shared_ptr<const CodeSource> source_;
  std::optional<Survey> survey_;
  std::vector<Screen> screens_;
  uint64_t fiber_ns_ = 0;
  std::optional<double> fiber_ns_per_item_;
  uint32_t suspicions_ = 0; ///< In a row
  uint32_t launches_to_skip_ = 0;
};

} // namespace weft::check

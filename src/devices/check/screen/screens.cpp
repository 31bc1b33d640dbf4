#include "devices/check/screen/screens.hpp"

#include "support/error.hpp"
#include "support/log.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft::check {
namespace {

/// A kernel gets a screen once its launches, with the next, take this long on the fibers. A long
/// one waits longer, as its screen takes seconds to compile.
constexpr double least_fiber_ns = 10e6;
constexpr double ns_per_squared_site = 1e3;
/// Guesses for a kernel that has not run yet.
constexpr double ns_per_access = 10;
constexpr double assumed_trips = 32;

constexpr double ns_per_scratch_byte = 0.2;
/// Later requests are general ones, and after as many again, launches that need another get none.
constexpr size_t most_special_screens = 6;
constexpr uint32_t most_doublings = 6;

bool is_eager() {
  return settings().screen == ScreenMode::eager;
}

void explain(const LaunchPlan& plan, std::string_view reason) {
  log(fmt::format("kernel '{}' is checked on fibers, since {}", plan.kernel.info.name, reason));
}

} // namespace

void LoadedKernel::draw_on(const std::shared_ptr<const CodeSource>& source) {
  // A program's constructor has no description.
  if (settings().screen != ScreenMode::off && info.sub_group_size != 0)
    screens = std::make_shared<Screens>(source);
}

double Screens::expected_fiber_ns(const LaunchPlan& plan) const {
  const CheckCodeInfo& code = plan.kernel.code;
  const auto items = static_cast<double>(plan.group_count() * plan.group_items);
  if (fiber_ns_per_item_)
    return items * *fiber_ns_per_item_;
  double accesses = items * static_cast<double>(code.sites.size() + 1);
  if (!code.has_loop)
    return accesses * ns_per_access;
  // A few work-items may go through all their memory.
  uint64_t words = 0;
  for (const ArgumentExtent& extent : plan.launch.extents)
    words += extent.size / sizeof(uint32_t);
  return std::max(accesses * assumed_trips, static_cast<double>(words)) * ns_per_access;
}

void Screens::charge_fibers(const LaunchPlan& plan, uint64_t ns, bool had_fault) {
  // A fault tends to recur, and each screen that finds it is wasted.
  if (had_fault && !is_eager())
    launches_to_skip_ = std::max(launches_to_skip_, 1U);
  fiber_ns_ += ns;
  fiber_ns_per_item_ =
      static_cast<double>(ns) / static_cast<double>(plan.group_count() * plan.group_items);
}

const Screens::Screen* Screens::find(const ScreenRequest& request) const {
  const auto found = std::ranges::find(screens_, request, &Screen::request);
  return found != screens_.end() ? &*found : nullptr;
}

const Screens::Screen* Screens::choose(const LaunchPlan& plan, Cores& cores,
                                       std::optional<Binding>& binding) try {
  if (!survey_) {
    const auto sites = static_cast<double>(plan.kernel.code.sites.size());
    if (!is_eager() && static_cast<double>(fiber_ns_) + expected_fiber_ns(plan) <
                           least_fiber_ns + sites * sites * ns_per_squared_site)
      return nullptr;
    survey_ =
        source_->compile({.is_survey = true, .bounds_only = settings().check_bounds_only}).survey;
    if (!survey_->obstacle.empty())
      explain(plan, "it " + survey_->obstacle);
  }
  if (!survey_->obstacle.empty())
    return nullptr;
  const Screen* screen = find(binding.emplace(plan, *survey_, false).request);
  if (!screen && screens_.size() >= most_special_screens)
    screen = find(binding.emplace(plan, *survey_, true).request);
  if (binding->obstacle != nullptr)
    return explain(plan, fmt::format("it {}", binding->obstacle)), nullptr;
  // A small launch may be able to reach much memory.
  if (!is_eager() &&
      static_cast<double>(
          Trial(plan, *survey_, *binding, !screen || screen->may_suspect).scratch_bytes()) *
              ns_per_scratch_byte >
          expected_fiber_ns(plan))
    return nullptr;
  if (screen || screens_.size() >= 2 * most_special_screens)
    return screen;
  const KernelCode code = source_->compile(binding->request);
  log(fmt::format("kernel '{}' gets a screen of {} lanes", plan.kernel.info.name, code.width));
  return &screens_.emplace_back(
      Screen{binding->request, cores.load(plan.kernel.info, code), code.may_suspect});
} catch (const Error& error) {
  survey_ = Survey{.obstacle = error.what()};
  explain(plan, error.what());
  return nullptr;
}

bool Screens::try_launch(const LaunchPlan& plan, Cores& cores, Scratch& scratch) {
  if (launches_to_skip_ != 0)
    return --launches_to_skip_, false;
  std::optional<Binding> binding;
  const Screen* const screen = choose(plan, cores, binding);
  if (!screen)
    return false;
  const std::optional<BrokenClaim> broken =
      Trial(plan, *survey_, *binding, screen->may_suspect).run(*screen->executable, cores, scratch);
  if (!broken)
    return suspicions_ = 0, true;
  explain(plan, broken->claim == Claim::no_fault
                    ? fmt::format("its screen suspects a fault at line {}", broken->line)
                    : "it prints, or its recursion is too deep");
  // The fibers may clear what the screen suspects, every time.
  launches_to_skip_ = is_eager() ? 0 : (1U << std::min(suspicions_++, most_doublings)) - 1;
  return false;
}

} // namespace weft::check

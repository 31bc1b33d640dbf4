// From a chain to convoys: first joins, then tiles, and sequences of the brief launches that
// remain.
#include "runtime/chains/planner.hpp"

#include "artifact/finding.hpp"
#include "runtime/chains/plans.hpp"
#include "runtime/chains/tiling.hpp"
#include "support/trace.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace weft::chains {
namespace {

/// What joining must have been able to save before the compiler is asked. The price rises with each
/// kernel, so that a program whose chains keep changing does not keep the compiler busy.
constexpr uint64_t first_price_ns = 2'000'000;
constexpr uint64_t price_step_ns = 500'000;

/// The data of a shorter launch stays in the caches anyway.
constexpr uint64_t least_tiled_ns = 30'000;

/// A joined kernel with its arguments.
struct JoinedLaunch {
  std::shared_ptr<JoinedKernel> kernel;
  std::vector<std::byte> block;
  Launch launch;
};

/// One launch for the device, which stands for `count` of the chain's.
struct Step {
  size_t first = 0;
  size_t count = 1;
  const Launch* launch = nullptr;
  bool is_brief = false;
  std::optional<Pass> pass{};
  bool repeats = false;
  std::unique_ptr<JoinedLaunch> joined{};
};

/// It keeps what its task points to.
struct PlannedConvoy final : Convoy {
  std::vector<Launch> launches;
  std::vector<std::unique_ptr<JoinedLaunch>> joined;
  std::optional<Tiling> tiling;
};

/// One chain on its way to the device.
class Chain {
public:
  Chain(const Queue& queue, std::span<Command* const> commands, bool eager)
      : device_(queue.device().device()), commands_(commands), eager_(eager),
        keeps_times_(queue.profiles()) {
    links_.reserve(commands.size());
    steps_.reserve(commands.size());
    for (const Command* command : commands)
      links_.push_back(command->link());
  }

  std::span<const Link* const> links() const { return links_; }

  void add_launches(size_t count, const Plan* plan) {
    for (const size_t end = next_ + count; next_ < end; ++next_) {
      const Link& link = *links_[next_];
      Step& step = steps_.emplace_back(next_, 1, &link.launch, link.is_brief);
      if (!plan)
        continue;
      if (const auto& footprints = plan->footprints[next_])
        step.pass = {&link.launch.range, link.kernel->info().observes_groups, *footprints};
      step.repeats = plan->repeats[next_];
    }
  }

  void add_joined(const Stretch& stretch, const Executable& code, const Plan& plan) {
    auto joined = std::make_unique<JoinedLaunch>(stretch.kernel);
    joined->block.resize(stretch.joining.block_size);
    for (const auto [member, from, to, size] : stretch.joining.sources)
      std::memcpy(&joined->block[to], &links_[next_ + member]->launch.arguments[from], size);
    const Launch& launch = joined->launch = {&code, stretch.joining.range, joined->block};
    steps_.emplace_back(next_, stretch.count, &launch, device_.is_brief(launch),
                        Pass{&launch.range, stretch.observes_groups, stretch.footprints},
                        plan.repeats[next_], std::move(joined));
    next_ += stretch.count;
  }

  /// Of joining the next launches.
  uint64_t saving_ns(size_t count) const {
    uint64_t sum = 0;
    for (const Link* link : links().subspan(next_ + 1, count - 1))
      sum += link->expected_ns;
    return sum;
  }

  /// Tells `weft trace` why the next launch is not joined.
  void explain(std::string_view obstacle) const {
    if (!obstacle.empty())
      trace_unfused(links_[next_]->kernel->info().name, obstacle, device_);
  }

  void form_convoys() {
    size_t untiled = 0; // Steps that are known to gain nothing from tiles
    for (std::span<Step> rest = steps_; !rest.empty();) {
      auto [examined, tiling] = untiled == 0 ? tile(rest) : TilingPlan{untiled};
      const size_t count = tiling ? tiling->lags.size() : count_brief(rest);
      if (count > 1 || rest.front().joined)
        form_convoy(rest.first(count), std::move(tiling));
      rest = rest.subspan(count);
      untiled = examined - std::min(examined, count);
    }
  }

private:
  TilingPlan tile(std::span<const Step> steps) const {
    if (device_.info().tile_bytes == 0 ||
        (links_[steps.front().first]->expected_ns < least_tiled_ns && !eager_))
      return {};
    std::vector<Pass> passes;
    for (const Step& step : steps) {
      if (!step.pass || (step.repeats && !passes.empty()))
        break;
      passes.push_back(*step.pass);
    }
    return passes.size() > 1 ? plan_tiling(passes, device_.info(), eager_) : TilingPlan{};
  }

  /// At least 1. A sequence saves little, so a queue that profiles gets each launch's true time.
  size_t count_brief(std::span<const Step> steps) const {
    const size_t brief = std::ranges::find(steps, false, &Step::is_brief) - steps.begin();
    return keeps_times_ ? 1 : std::max<size_t>(brief, 1);
  }

  void form_convoy(std::span<Step> steps, std::optional<Tiling> tiling) {
    const size_t first = steps.front().first, end = steps.back().first + steps.back().count;
    auto convoy = std::make_unique<PlannedConvoy>();
    if (tracing())
      convoy->description = describe(steps, tiling.has_value());
    convoy->followers.assign(&commands_[first + 1], commands_.data() + end);
    convoy->tiling = std::move(tiling);
    convoy->launches.reserve(steps.size());
    for (Step& step : steps) {
      convoy->launches.push_back(*step.launch);
      if (step.joined)
        convoy->joined.push_back(std::move(step.joined));
    }
    if (steps.size() == 1)
      convoy->task = convoy->launches.front();
    else
      convoy->task =
          Sequence{convoy->launches, convoy->tiling ? &*convoy->tiling : nullptr, end - first};
    commands_[first]->lead(std::move(convoy));
  }

  std::string describe(std::span<const Step> steps, bool tiled) const {
    std::vector<std::string_view> ways, names;
    if (std::ranges::any_of(steps, [](const Step& step) { return step.joined != nullptr; }))
      ways.emplace_back("joined");
    if (steps.size() > 1)
      ways.emplace_back(tiled ? "tiled" : "replayed");
    const size_t first = steps.front().first,
                 count = steps.back().first + steps.back().count - first;
    for (const Link* link : links().subspan(first, count))
      if (std::ranges::count(names, link->kernel->info().name) == 0)
        names.emplace_back(link->kernel->info().name);
    return fmt::format("{}: {} launches of {}", fmt::join(ways, " and "), count,
                       fmt::join(names, ", "));
  }

  Device& device_;
  std::span<Command* const> commands_;
  bool eager_;
  bool keeps_times_;
  std::vector<const Link*> links_;
  std::vector<Step> steps_;
  size_t next_ = 0; ///< The first launch that has no step
};

class QueuePlanner final : public Planner {
public:
  explicit QueuePlanner(Queue& queue) : queue_(queue), plans_(queue.device()) {}

  void form_convoys(std::span<Command* const> launches) override {
    const std::lock_guard lock(mutex_);
    Chain chain(queue_, launches, eager_);
    if (const Plan* const plan = plans_.find(chain.links(), eager_)) {
      for (const Stretch& stretch : plan->stretches)
        add_stretch(chain, stretch, *plan);
    } else {
      chain.add_launches(launches.size(), nullptr);
    }
    chain.form_convoys();
  }

private:
  void add_stretch(Chain& chain, const Stretch& stretch, const Plan& plan) {
    if (tracing())
      chain.explain(stretch.obstacle);
    if (JoinedKernel* const kernel = stretch.kernel.get()) {
      if (eager_)
        kernel->make_now();
      if (const Executable* const code = kernel->executable())
        return chain.add_joined(stretch, *code, plan);
      if (kernel->miss(chain.saving_ns(stretch.count), price_ns_))
        price_ns_ += price_step_ns;
      if (tracing())
        chain.explain(kernel->obstacle());
    }
    chain.add_launches(stretch.count, &plan);
  }

  Queue& queue_;
  const bool eager_ = settings().fusion == FusionMode::eager;
  std::mutex mutex_;
  Plans plans_;
  uint64_t price_ns_ = first_price_ns;
};

} // namespace

std::unique_ptr<Planner> make_planner(Queue& queue) {
  if (settings().fusion == FusionMode::off || settings().debug || checking())
    return nullptr;
  return std::make_unique<QueuePlanner>(queue);
}

} // namespace weft::chains

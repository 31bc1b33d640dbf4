#include "runtime/chains/plans.hpp"

#include "artifact/wire.hpp"

#include <algorithm>

namespace weft::chains {
namespace {

// When there are more, the queue forgets them all. Joined kernels come back from the cache.
constexpr size_t most_plans = 128;
constexpr size_t most_kernels = 512;

/// Studying a launch takes some microseconds. A chain of shorter ones has to come twice first.
constexpr uint64_t long_launch_ns = 50'000;

/// Writes down all that a plan depends on.
void write_key(std::string& key, std::span<const Link* const> chain,
               std::span<const Memory* const> abandoned) {
  const auto add = [&](const auto& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  key.clear();
  for (const Link* link : chain) {
    const bool is_studied = link->liberty >= Liberty::tile;
    add(is_studied ? link->launch.executable->serial : 0);
    if (!is_studied)
      continue;
    add(link->launch.range);
    const std::vector<ArgumentInfo>& arguments = link->kernel->info().arguments;
    for (const ArgumentInfo& argument : arguments)
      if (is_buffer(argument))
        add(integer_at(argument, link->launch.arguments));
    for (const uint32_t index : link->reach->steering)
      add(integer_at(arguments[index], link->launch.arguments));
    add(link->accesses.size());
    for (const Command::Access& access : link->accesses)
      add(2 * access.bytes.size() + std::ranges::count(abandoned, access.memory.get()));
  }
}

} // namespace

const Plan* Plans::find(std::span<const Link* const> chain, bool eager) {
  if (plans_.size() >= most_plans || kernels_.size() >= most_kernels)
    plans_.clear();
  if (kernels_.size() >= most_kernels)
    kernels_.clear();
  const std::vector<const Memory*> abandoned = abandoned_buffers(chain);
  write_key(key_, chain, abandoned);
  const auto [entry, is_new] = plans_.try_emplace(key_);
  std::optional<Plan>& plan = entry->second;
  const auto is_long = [](const Link* link) { return link->expected_ns >= long_launch_ns; };
  if (!plan && (!is_new || eager || std::ranges::any_of(chain, is_long)))
    plan = study(chain, abandoned);
  return plan ? &*plan : nullptr;
}

Plan Plans::study(std::span<const Link* const> chain, std::span<const Memory* const> abandoned) {
  const std::vector<Member> members = describe_members(chain, abandoned);
  Plan plan;
  Run run;
  std::string reason_for_run;
  for (const Member& member : members) {
    const bool can_tile = member.footprints && !member.footprints->by_element;
    plan.footprints.push_back(can_tile ? std::optional(member.footprints->list) : std::nullopt);
    plan.repeats.push_back(member.repeats);
    const char* const obstacle = run.take(member);
    if (!obstacle)
      continue;
    add_run(std::exchange(run, {}), std::exchange(reason_for_run, obstacle), plan);
    if (run.take(member))
      plan.stretches.push_back({.obstacle = std::exchange(reason_for_run, {})});
  }
  add_run(run, reason_for_run, plan);
  return plan;
}

void Plans::add_run(const Run& run, std::string obstacle, Plan& plan) {
  std::optional<JoinOrder> order = run.gains() ? order_join(run, device_.device()) : std::nullopt;
  if (!order) {
    const char* const reason = run.gains() ? "has a buffer that overlaps another"
                                           : "shares no buffer with the launches around it";
    for (size_t index = 0; index < run.members().size(); ++index)
      plan.stretches.push_back({.obstacle = index == 0 ? obstacle : reason});
    return;
  }
  Stretch stretch{.count = run.members().size(),
                  .joining = order->joining,
                  .observes_groups = order->request.kernel.observes_groups,
                  .footprints = run.footprints(),
                  .obstacle = std::move(obstacle)};
  std::shared_ptr<JoinedKernel>& kernel = kernels_[encode(Request(order->request))];
  if (!kernel)
    kernel = std::make_shared<JoinedKernel>(device_, std::move(*order));
  stretch.kernel = kernel;
  plan.stretches.push_back(std::move(stretch));
}

} // namespace weft::chains

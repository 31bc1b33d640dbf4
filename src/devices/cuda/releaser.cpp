#include "devices/cuda/releaser.hpp"

namespace weft::cuda {
namespace {

/// Bounds what a card that is never idle holds on to.
constexpr size_t most_waiting = 256;

} // namespace

void Releaser::release(std::function<void()> action) noexcept {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(action));
  const bool crowded = waiting_.size() >= most_waiting;
  lock.unlock();
  if (crowded || is_idle_())
    flush();
}

void Releaser::release(ModuleHandle module) noexcept {
  release([module] { driver().cuModuleUnload(module); });
}

void Releaser::flush() noexcept {
  const std::lock_guard flushing(flushing_);
  std::vector<std::function<void()>> actions;
  {
    const std::lock_guard lock(mutex_);
    actions.swap(waiting_);
  }
  if (actions.empty())
    return;
  const CurrentContext current(context_);
  for (const auto& action : actions)
    action();
}

} // namespace weft::cuda

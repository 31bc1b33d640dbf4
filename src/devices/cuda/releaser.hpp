#pragma once

#include "devices/cuda/driver.hpp"

#include <functional>
#include <mutex>
#include <vector>

namespace weft::cuda {

/// The driver may wait for every running kernel before it frees memory or a module. So that no
/// release waits for unrelated work, they are put off while the card is busy.
class Releaser {
public:
  Releaser(ContextHandle context, std::function<bool()> is_idle)
      : context_(context), is_idle_(std::move(is_idle)) {}

  void release(std::function<void()> action) noexcept;
  void release(ModuleHandle module) noexcept;

  /// Does the releases that were put off. They are all done when it returns.
  void flush() noexcept;

private:
  ContextHandle context_;
  std::function<bool()> is_idle_;
  std::mutex flushing_;
  std::mutex mutex_;
  std::vector<std::function<void()>> waiting_;
};

} // namespace weft::cuda

#include "runtime/code/upgrade.hpp"

#include "runtime/code/background.hpp"
#include "runtime/code/build/builder.hpp"
#include "runtime/core/require.hpp"
#include "support/log.hpp"

namespace weft {
namespace {

/// Far less than a compile takes, since a kernel that has run this long seldom stops there.
constexpr uint64_t patience_ns = 2'000'000;

} // namespace

Upgrade::Upgrade(const LoadedKernel& kernel, CodeRequest request, uint64_t quick_items)
    : device_(&kernel.program().device()), binary_(kernel.program().binary()), info_(kernel.info()),
      request_(std::move(request)), quick_items_(quick_items) {
  request_.first_items = 0;
}

void Upgrade::charge(uint64_t ns) noexcept try {
  const uint64_t before = spent_ns_.fetch_add(ns, std::memory_order_relaxed);
  if (before < patience_ns && before + ns >= patience_ns)
    job_ = BackgroundJob::start([wanted = weak_from_this()] {
      if (const std::shared_ptr<Upgrade> self = wanted.lock())
        self->make();
    });
} catch (...) {
  log(current_error().what());
}

const Executable* Upgrade::executable() const noexcept {
  const LoadedKernel::Code* const best = code();
  return best ? best->executable.get() : nullptr;
}

const LoadedKernel::Code* Upgrade::make() {
  const LoadedKernel::Code* known = code();
  if (known)
    return known;
  std::unique_ptr<LoadedKernel::Code> made =
      load_code(device_->device(), info_, generate_code(request_, binary_->module));
  if (!code_.compare_exchange_strong(known, made.get()))
    return known;
  owned_ = std::move(made);
  return owned_.get();
}

} // namespace weft

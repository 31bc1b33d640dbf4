#pragma once

#include "runtime/code/loaded_program.hpp"

namespace weft {

/// The way from a variant's quick code to its best.
class Upgrade final : public Successor, public std::enable_shared_from_this<Upgrade> {
public:
  /// `request` is the one that gave the quick code, which is meant for `quick_items`.
  Upgrade(const LoadedKernel& kernel, CodeRequest request, uint64_t quick_items);

  void charge(uint64_t ns) noexcept override;
  const Executable* executable() const noexcept override;

  bool is_needed_for(uint64_t items) const { return items > quick_items_; }
  /// Null until it is there.
  const LoadedKernel::Code* code() const { return code_.load(std::memory_order_acquire); }
  /// Makes it in this thread, if it is not there. It never waits for the background, which may be
  /// waiting for a lock of the dynamic loader's that the caller holds. Throws Error.
  const LoadedKernel::Code* make();

private:
  // Its own, since the background may outlive the program.
  Ref<DeviceHandle> device_;
  std::shared_ptr<const ProgramBinary> binary_;
  KernelInfo info_;
  CodeRequest request_;
  uint64_t quick_items_;

  std::atomic<uint64_t> spent_ns_ = 0;
  std::shared_ptr<BackgroundJob> job_; ///< Set by the one charge that crosses the limit
  std::atomic<const LoadedKernel::Code*> code_ = nullptr;
  std::unique_ptr<LoadedKernel::Code> owned_; ///< Set by the thread that sets `code_`
};

} // namespace weft

#pragma once

#include "runtime/chains/joining.hpp"
#include "runtime/code/background.hpp"

namespace weft::chains {

/// The code for one JoinRequest, which is made in the background once it has been missed enough.
/// Its owner takes care of locking.
class JoinedKernel {
public:
  JoinedKernel(DeviceHandle& device, JoinOrder order);

  /// Null unless it is ready.
  const Executable* executable() const { return is_settled() ? work_->executable.get() : nullptr; }
  /// Why it is not, to follow the first kernel's name.
  std::string obstacle() const;

  /// Notes a run that would have saved this much time, and starts the compiler if the savings have
  /// reached `price_ns`. True if it has started it now.
  bool miss(uint64_t saving_ns, uint64_t price_ns);
  /// Waits for the compiler.
  void make_now();

private:
  struct Work {
    Ref<DeviceHandle> device;
    JoinOrder order;
    std::unique_ptr<Executable> executable{};
    std::string failure{};

    void run();
  };

  bool is_settled() const { return job_ && job_->done(); }
  void start();

  std::shared_ptr<Work> work_;
  std::shared_ptr<BackgroundJob> job_;
  uint32_t misses_ = 0;
  uint64_t missed_ns_ = 0;
};

} // namespace weft::chains

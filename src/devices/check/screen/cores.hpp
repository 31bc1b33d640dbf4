#pragma once

#include "runtime/device/device.hpp"

namespace weft::check {

/// The ordinary CPU device, on which screens run.
class Cores {
public:
  Cores();

  std::unique_ptr<Executable> load(const KernelInfo& kernel, const KernelCode& code) {
    return device_->load(kernel, code);
  }

  /// Takes part in the work, and returns when it is done. Throws Error.
  void run(const decltype(Task::operation)& operation);

private:
  std::unique_ptr<Device> device_;
};

} // namespace weft::check

#pragma once

#include "devices/cuda/driver.hpp"
#include "runtime/device/device_info.hpp"

namespace weft::cuda {

/// Shared memory that is not offered as local memory: it pads a kernel's local variables.
constexpr uint64_t shared_memory_reserve = 1024;

/// What can be asked of a card without a context. Making one starts CUDA.
class CardProperties {
public:
  explicit CardProperties(int ordinal);

  int handle() const { return handle_; }
  uint32_t operator[](Attribute attribute) const;
  unsigned sm() const;
  DeviceInfo info() const;

private:
  int handle_ = 0;
};

/// For a card that NVML has counted, but on which CUDA does not start.
DeviceInfo describe_missing_card(const std::string& obstacle);

} // namespace weft::cuda

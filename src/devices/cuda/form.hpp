#pragma once

#include "artifact/verdict.hpp"
#include "devices/cuda/module.hpp"
#include "devices/cuda/releaser.hpp"
#include "runtime/device/device_info.hpp"
#include "runtime/device/task.hpp"

#include <atomic>

namespace weft::cuda {

/// What a kernel needs to know of the card that it runs on. It is never destroyed.
struct Card {
  ContextHandle context;
  const DeviceInfo& info;
  Releaser& releaser;
  /// Whether the last large grid started from its far end.
  mutable std::atomic<bool> ran_backwards = false;
};

/// Code on a card for one variant of a kernel: the plain code, or one of its forms.
class Form {
public:
  /// The image is PTX or a cubin. It needs the card's context to be current. Throws Error.
  Form(const Card& card, const std::string& entry, const Bytes& image, ThreadMapping mapping,
       uint32_t local_memory, Assembling how = {});
  ~Form() { card_.releaser.release(entry_.module); }
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;

  FunctionHandle function() const { return entry_.function; }
  const ThreadMapping& mapping() const { return mapping_; }
  uint64_t shared_bytes(const Launch& launch) const;
  uint64_t stack_bytes() const;

  /// Unlike its address, this is never another's.
  const uint64_t serial = count++;

private:
  static inline std::atomic<uint64_t> count = 1;

  const Card& card_;
  ThreadMapping mapping_;
  uint32_t local_memory_;
  LoadedEntry entry_;
};

/// For one group.
inline uint64_t local_argument_bytes(const Launch& launch) {
  return round_up(launch.dynamic_local_memory, max_alignment);
}

} // namespace weft::cuda

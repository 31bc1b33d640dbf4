#pragma once

#include "devices/cuda/driver.hpp"
#include "runtime/device/task.hpp"

#include <mutex>

namespace weft::cuda {

/// Whether the card can reach all of a box by itself: it is device, pinned or managed memory.
bool card_reaches(const Place& place, const Size3& extent);

/// Enqueues copies and fills of memory that the card reaches, in the current context.
class Mover {
public:
  void copy(const Copy& copy, StreamHandle stream);
  void fill(const Fill& fill, StreamHandle stream);

private:
  using Pattern = decltype(Fill::pattern);

  /// Copies a box with a kernel, or fills it if `from` has no address.
  void run_kernel(const Copy& copy, const Pattern& pattern, StreamHandle stream);

  std::mutex mutex_;
  std::array<FunctionHandle, 5> kernels_{}; ///< For elements of 1, 2, 4, 8 and 16 bytes
};

} // namespace weft::cuda

#pragma once

#include "devices/cuda/driver.hpp"
#include "runtime/device/device.hpp"

#include <map>
#include <mutex>

namespace weft::cuda {

/// Copies between one of OpenGL's images and rows in the card's memory. It uses a kernel, which is
/// several times as fast at this as the driver's copy.
class PixelMover {
public:
  /// Needs the card's context to be current, and waits for the stream.
  void copy(GlLink::Direction direction, ArrayHandle array, Address rows, const GlPlane& plane,
            StreamHandle stream);

private:
  FunctionHandle kernel_for(uint32_t pixel_size);

  std::mutex mutex_;
  std::map<uint32_t, FunctionHandle> kernels_;
};

} // namespace weft::cuda

#pragma once

#include "runtime/gl/context.hpp"
#include "runtime/platform.hpp"

namespace weft {

/// The one among `devices` in whose memory OpenGL keeps its objects, or null.
Ref<DeviceHandle> device_of_gl(GlContext& context, std::span<const Ref<DeviceHandle>> devices);

/// An OpenGL buffer through which objects pass to and from the device that OpenGL draws on. The
/// device never learns of the application's own objects, so deleting one cannot harm it.
class GlBridge {
public:
  GlBridge(std::shared_ptr<GlContext> context, Device& device)
      : context_(std::move(context)), device_(device) {}
  ~GlBridge();

  const Device& device() const { return device_; }

  // These need the OpenGL context to be current.
  /// Makes room for `size` bytes, which may lose the content. Returns the buffer's name.
  uint32_t reserve(uint64_t size);
  GlLink& link() const { return *link_; }

private:
  void close();

  std::shared_ptr<GlContext> context_;
  Device& device_;
  uint32_t name_ = 0;
  uint64_t size_ = 0;
  std::unique_ptr<GlLink> link_;
};

} // namespace weft

#pragma once

#include "runtime/gl/object.hpp"
#include "runtime/memory/memory.hpp"

namespace weft {

/// The one among `devices` in whose memory OpenGL keeps its objects, or null.
Ref<DeviceHandle> device_of_gl(GlContext& context, std::span<const Ref<DeviceHandle>> devices);

/// The way from an OpenGL object to the device that OpenGL draws on. The device reaches the object
/// itself if it can, and otherwise a buffer that OpenGL copies the object to and from.
class GlBridge {
public:
  /// Needs the OpenGL context to be current.
  explicit GlBridge(const Memory& mirror);
  ~GlBridge();

  /// The buffer in between, or 0.
  uint32_t stage() const { return stage_; }
  GlLink& link() const { return *link_; }

  Address lent = 0;     ///< Where commands use the object in place; 0 if they use a copy
  unsigned holders = 0; ///< Acquisitions that have been enqueued, and whose release has not run

private:
  std::shared_ptr<GlContext> context_;
  uint32_t stage_ = 0;
  std::unique_ptr<GlLink> link_;
};

} // namespace weft

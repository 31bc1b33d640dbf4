#include "runtime/gl/bridge.hpp"

#include "runtime/gl/opengl.hpp"

#define GL(name) WEFT_GL(*context_, name)

namespace weft {

Ref<DeviceHandle> device_of_gl(GlContext& context, std::span<const Ref<DeviceHandle>> devices) {
  Ref<DeviceHandle> found;
  context.run([&] {
    for (const Ref<DeviceHandle>& device : devices)
      if (!found && device->device().hosts_current_gl())
        found = device;
  });
  return found;
}

GlBridge::~GlBridge() {
  try {
    if (name_)
      context_->run([this] { close(); });
  } catch (...) { // NOLINT(bugprone-empty-catch): a display that has closed took the buffer along
  }
}

uint32_t GlBridge::reserve(uint64_t size) {
  if (size > size_) {
    close();
    GL(glCreateBuffers)(1, &name_);
    GL(glNamedBufferData)(name_, static_cast<GLsizeiptr>(size), nullptr, GL_STREAM_COPY);
    link_ = device_.link_gl_buffer(name_);
    size_ = size;
  }
  return name_;
}

void GlBridge::close() {
  if (link_)
    link_->close();
  link_.reset();
  GL(glDeleteBuffers)(1, &name_);
  name_ = 0;
  size_ = 0;
}

} // namespace weft

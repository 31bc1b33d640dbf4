#include "runtime/gl/bridge.hpp"

#include "runtime/core/require.hpp"
#include "runtime/gl/opengl.hpp"

#define GL(name) WEFT_GL(*context_, name)

namespace weft {
namespace {

std::unique_ptr<GlLink> link_directly(Device& device, const Memory& mirror) {
  const GlObject& object = *mirror.gl;
  if (object.store)
    return device.link_gl_buffer(object.store, object.store_offset, object.store_size);
  const GLenum target = object.type == CL_GL_OBJECT_RENDERBUFFER ? GL_RENDERBUFFER : object.target;
  if (object.level != 0 ||
      (target != GL_RENDERBUFFER && target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE))
    return nullptr;
  const ImageLayout& image = *mirror.image;
  return device.link_gl_plane(
      object.name, target, {image.pixel_size, image.extent[0], image.extent[1], image.row_pitch});
}

} // namespace

Ref<DeviceHandle> device_of_gl(GlContext& context, std::span<const Ref<DeviceHandle>> devices) {
  Ref<DeviceHandle> found;
  context.run([&] {
    for (const Ref<DeviceHandle>& device : devices)
      if (!found && device->device().hosts_current_gl())
        found = device;
  });
  return found;
}

GlBridge::GlBridge(const Memory& mirror) : context_(mirror.context().gl) {
  Device& device = mirror.context().gl_device->device();
  link_ = link_directly(device, mirror);
  if (link_)
    return;
  GL(glGetError)(); // A refusal may leave one.
  GL(glCreateBuffers)(1, &stage_);
  GL(glNamedBufferStorage)(stage_, static_cast<GLsizeiptr>(mirror.size()), nullptr, 0);
  link_ = device.link_gl_buffer(stage_, 0, mirror.size());
  if (!link_)
    GL(glDeleteBuffers)(1, &stage_);
  require(link_ != nullptr, CL_OUT_OF_RESOURCES,
          "the device could not reach {} bytes of OpenGL's memory", mirror.size());
}

GlBridge::~GlBridge() {
  try {
    context_->run([this] {
      link_->close();
      GL(glDeleteBuffers)(1, &stage_);
      GL(glFlush)();
    });
  } catch (...) { // NOLINT(bugprone-empty-catch): a display that has closed took the objects along
  }
}

} // namespace weft

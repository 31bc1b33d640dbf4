// The mock driver's way to OpenGL: whatever context is current draws on the first card. Of
// images, it reaches only 2D textures in GL_RGBA8.
#include "devices/cuda/driver_api.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <atomic>
#include <vector>

namespace weft::cuda {

struct OpaqueGraphics {
  GLuint buffer = 0;
  GLuint texture = 0;
  std::vector<char> copy{}; ///< Stands for its memory while it is mapped
};

namespace {

constexpr Result no_graphics_context{219};
std::atomic<int> registered = 0;

GLint level_property(GLuint texture, GLenum property) {
  GLint value = 0;
  glGetTextureLevelParameteriv(texture, 0, property, &value);
  return value;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

#define WEFT_DECLARE(name, ...) Result name(__VA_ARGS__);
WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)

int mock_cuda_registered_objects() {
  return registered;
}

Result cuGLGetDevices_v2(unsigned* count, int* devices, unsigned, int) {
  *count = 1;
  *devices = 0;
  return glGetString(GL_VENDOR) ? Result::success : no_graphics_context;
}
Result cuGraphicsGLRegisterBuffer(GraphicsHandle* resource, unsigned buffer, unsigned) {
  if (!glIsBuffer(buffer))
    return Result::invalid_value;
  *resource = new OpaqueGraphics{buffer};
  ++registered;
  return Result::success;
}
Result cuGraphicsGLRegisterImage(GraphicsHandle* resource, unsigned image, unsigned target,
                                 unsigned) {
  if (target != GL_TEXTURE_2D || level_property(image, GL_TEXTURE_INTERNAL_FORMAT) != GL_RGBA8)
    return Result::invalid_value;
  *resource = new OpaqueGraphics{.texture = image};
  ++registered;
  return Result::success;
}
Result cuGraphicsUnregisterResource(GraphicsHandle resource) {
  if (!glGetString(GL_VENDOR))
    return no_graphics_context;
  delete resource;
  --registered;
  return Result::success;
}
Result cuGraphicsMapResources(unsigned, GraphicsHandle* resource, StreamHandle) {
  auto& [buffer, texture, copy] = **resource;
  if (buffer) {
    GLint size = 0;
    glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
    copy.resize(size);
    glGetNamedBufferSubData(buffer, 0, size, copy.data());
  } else {
    copy.resize(4 * level_property(texture, GL_TEXTURE_WIDTH) *
                level_property(texture, GL_TEXTURE_HEIGHT));
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, copy.size(), copy.data());
  }
  return Result::success;
}
Result cuGraphicsResourceGetMappedPointer_v2(uint64_t* address, size_t* bytes,
                                             GraphicsHandle resource) {
  *address = reinterpret_cast<uint64_t>(resource->copy.data());
  *bytes = resource->copy.size();
  return resource->copy.empty() ? Result::invalid_value : Result::success;
}
Result cuGraphicsSubResourceGetMappedArray(void** array, GraphicsHandle resource, unsigned,
                                           unsigned) {
  *array = resource->copy.data();
  return resource->copy.empty() ? Result::invalid_value : Result::success;
}
Result cuGraphicsUnmapResources(unsigned, GraphicsHandle* resource, StreamHandle stream) {
  const Result result = cuStreamSynchronize(stream);
  auto& [buffer, texture, copy] = **resource;
  GLuint source = 0;
  glCreateBuffers(1, &source);
  glNamedBufferStorage(source, copy.size(), copy.data(), 0);
  if (buffer) {
    glCopyNamedBufferSubData(source, buffer, 0, 0, copy.size());
  } else {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, source);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glTextureSubImage2D(texture, 0, 0, 0, level_property(texture, GL_TEXTURE_WIDTH),
                        level_property(texture, GL_TEXTURE_HEIGHT), GL_RGBA, GL_UNSIGNED_BYTE,
                        nullptr);
  }
  glDeleteBuffers(1, &source);
  copy.clear();
  return result;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace weft::cuda

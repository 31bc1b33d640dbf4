// The mock driver's way to OpenGL: whatever context is current draws on the first card. Of
// images, it reaches only 2D textures in GL_RGBA8.
#include "devices/cuda/driver_api.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <unistd.h>
#include <utility>

namespace weft::cuda {

struct OpaqueGraphics {
  GLuint buffer = 0;
  GLuint texture = 0;
  std::span<char> copy{}; ///< Stands for its memory while it is mapped
  bool is_mapped = false;
  unsigned map_flags = 0;
};

namespace {

constexpr Result no_graphics_context{219};
constexpr Result already_mapped{208}, not_mapped{211};
std::atomic<int> registered = 0;
std::atomic<bool> moves_next = false;
std::atomic<pid_t> mapping_thread = 0;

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

pid_t mock_cuda_last_mapping_thread() {
  return mapping_thread;
}

/// The next object that is mapped gets another address.
void mock_cuda_move_object() {
  moves_next = true;
}

static void make_room(std::span<char>& copy, size_t bytes) {
  if (!moves_next.exchange(false) && copy.size() == bytes)
    return;
  void* room = nullptr;
  cuMemHostAlloc(&room, bytes, 0);
  if (!copy.empty())
    cuMemFreeHost(copy.data());
  copy = {static_cast<char*>(room), bytes};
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
  if (!resource->copy.empty())
    cuMemFreeHost(resource->copy.data());
  delete resource;
  --registered;
  return Result::success;
}
Result cuGraphicsResourceSetMapFlags_v2(GraphicsHandle resource, unsigned flags) {
  resource->map_flags = flags;
  return resource->is_mapped ? already_mapped : Result::success;
}
Result cuGraphicsMapResources(unsigned, GraphicsHandle* resource, StreamHandle) {
  if (!glGetString(GL_VENDOR))
    return no_graphics_context;
  mapping_thread = gettid();
  auto& [buffer, texture, copy, is_mapped, map_flags] = **resource;
  if (std::exchange(is_mapped, true))
    return already_mapped;
  if (buffer) {
    GLint size = 0;
    glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
    make_room(copy, size);
    glGetNamedBufferSubData(buffer, 0, size, copy.data());
  } else {
    make_room(copy, size_t{4} * level_property(texture, GL_TEXTURE_WIDTH) *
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
  return resource->is_mapped ? Result::success : not_mapped;
}
Result cuGraphicsSubResourceGetMappedArray(ArrayHandle* array, GraphicsHandle resource, unsigned,
                                           unsigned) {
  *array = reinterpret_cast<ArrayHandle>(resource);
  return resource->is_mapped ? Result::success : not_mapped;
}
Result cuArrayGetDescriptor_v2(ArrayShape* shape, ArrayHandle array) {
  const GLuint texture = reinterpret_cast<GraphicsHandle>(array)->texture;
  shape->width = level_property(texture, GL_TEXTURE_WIDTH);
  shape->height = level_property(texture, GL_TEXTURE_HEIGHT);
  return Result::success;
}
Result cuSurfObjectCreate(uint64_t* surface, const SurfaceResource* resource) {
  *surface =
      reinterpret_cast<uint64_t>(reinterpret_cast<GraphicsHandle>(resource->array)->copy.data());
  return Result::success;
}
Result cuSurfObjectDestroy(uint64_t) {
  return Result::success;
}
Result cuGraphicsUnmapResources(unsigned, GraphicsHandle* resource, StreamHandle stream) {
  const Result result = cuStreamSynchronize(stream);
  auto& [buffer, texture, copy, is_mapped, map_flags] = **resource;
  if (!std::exchange(is_mapped, false))
    return not_mapped;
  if (map_flags == mapped_to_read)
    return result;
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
  std::ranges::fill(copy, '?');
  return result;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace weft::cuda

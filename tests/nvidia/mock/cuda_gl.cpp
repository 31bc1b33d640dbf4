// The mock driver's way to OpenGL: whatever context is current draws on the first card.
#include "devices/cuda/driver_api.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <atomic>
#include <utility>

namespace weft::cuda {

struct OpaqueGraphics {
  GLuint buffer;
  void* mapped = nullptr;
};

namespace {

constexpr Result no_graphics_context{219};
std::atomic<int> registered = 0;

} // namespace

#pragma GCC visibility push(default)
extern "C" {

#define WEFT_DECLARE(name, ...) Result name(__VA_ARGS__);
WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)

int mock_cuda_registered_buffers() {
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
Result cuGraphicsUnregisterResource(GraphicsHandle resource) {
  if (!glIsBuffer(resource->buffer))
    return no_graphics_context;
  delete resource;
  --registered;
  return Result::success;
}
Result cuGraphicsMapResources(unsigned, GraphicsHandle* resource, StreamHandle) {
  (*resource)->mapped = glMapNamedBuffer((*resource)->buffer, GL_READ_WRITE);
  return (*resource)->mapped ? Result::success : no_graphics_context;
}
Result cuGraphicsResourceGetMappedPointer_v2(uint64_t* address, size_t*, GraphicsHandle resource) {
  *address = reinterpret_cast<uint64_t>(resource->mapped);
  return resource->mapped ? Result::success : Result::invalid_value;
}
Result cuGraphicsUnmapResources(unsigned, GraphicsHandle* resource, StreamHandle stream) {
  const Result result = cuStreamSynchronize(stream);
  if (std::exchange((*resource)->mapped, nullptr))
    glUnmapNamedBuffer((*resource)->buffer);
  return result;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace weft::cuda

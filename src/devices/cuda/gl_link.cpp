#include "devices/cuda/gl_link.hpp"

namespace weft::cuda {
namespace {

/// Enqueues the copy between a mapped resource and Weft's memory.
using Enqueue = std::function<Result(GraphicsHandle, Address, GlLink::Direction, StreamHandle)>;

class Registration final : public GlLink {
public:
  Registration(ContextHandle context, GraphicsHandle resource, Enqueue enqueue)
      : context_(context), resource_(resource), enqueue_(std::move(enqueue)) {}

  void copy(Direction direction, Address own) override {
    const CurrentContext current(context_);
    if (!stream_)
      stream_ = create_stream();
    // Mapping and unmapping order the stream's work with OpenGL's.
    check(driver().cuGraphicsMapResources(1, &resource_, stream_), "take an object from OpenGL");
    const Result copied = enqueue_(resource_, own, direction, stream_);
    const Result unmapped = driver().cuGraphicsUnmapResources(1, &resource_, stream_);
    check(driver().cuStreamSynchronize(stream_), "copy an OpenGL object");
    check(copied, "copy an OpenGL object, which may have been resized");
    check(unmapped, "give an object back to OpenGL");
  }

  void close() noexcept override {
    const CurrentContext current(context_);
    driver().cuGraphicsUnregisterResource(resource_);
    if (stream_)
      driver().cuStreamDestroy_v2(stream_);
  }

private:
  ContextHandle context_;
  GraphicsHandle resource_;
  Enqueue enqueue_;
  StreamHandle stream_ = nullptr;
};

} // namespace

bool draws_current_gl(int card) {
  // The call fails for another maker's OpenGL.
  unsigned count = 0;
  std::array<int, 2> cards{};
  return driver().cuGLGetDevices_v2(&count, cards.data(), cards.size(), all_gl_devices) ==
             Result::success &&
         count == 1 && cards[0] == card;
}

std::unique_ptr<GlLink> link_gl_buffer(ContextHandle context, uint32_t name, uint64_t offset,
                                       uint64_t size) {
  const auto enqueue = [=](GraphicsHandle resource, Address own, GlLink::Direction direction,
                           StreamHandle stream) {
    Address start = 0;
    size_t room = 0;
    const Result result = driver().cuGraphicsResourceGetMappedPointer_v2(&start, &room, resource);
    if (result != Result::success)
      return result;
    if (offset + size > room)
      return Result::invalid_value;
    return direction == GlLink::Direction::from_gl
               ? driver().cuMemcpyAsync(own, start + offset, size, stream)
               : driver().cuMemcpyAsync(start + offset, own, size, stream);
  };
  GraphicsHandle resource = nullptr;
  if (driver().cuGraphicsGLRegisterBuffer(&resource, name, 0) != Result::success)
    return nullptr;
  return std::make_unique<Registration>(context, resource, enqueue);
}

std::unique_ptr<GlLink> link_gl_plane(ContextHandle context, uint32_t name, uint32_t target,
                                      uint64_t row_bytes, uint64_t rows, uint64_t row_pitch) {
  const auto enqueue = [=](GraphicsHandle resource, Address own, GlLink::Direction direction,
                           StreamHandle stream) {
    Copy2d plane{.from = {.type = MemoryType::array},
                 .to = {.address = own, .pitch = row_pitch},
                 .bytes = row_bytes,
                 .rows = rows};
    const Result result =
        driver().cuGraphicsSubResourceGetMappedArray(&plane.from.array, resource, 0, 0);
    if (direction == GlLink::Direction::to_gl)
      std::swap(plane.from, plane.to);
    return result == Result::success ? driver().cuMemcpy2DAsync_v2(&plane, stream) : result;
  };
  GraphicsHandle resource = nullptr;
  if (driver().cuGraphicsGLRegisterImage(&resource, name, target, 0) != Result::success)
    return nullptr;
  return std::make_unique<Registration>(context, resource, enqueue);
}

} // namespace weft::cuda

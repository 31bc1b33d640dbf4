#include "devices/cuda/gl_link.hpp"
#include <utility>

namespace weft::cuda {
namespace {

class Registration : public GlLink {
public:
  Registration(ContextHandle context, GraphicsHandle resource)
      : context_(context), resource_(resource) {}

  // Mapping and unmapping order the stream's work with OpenGL's.
  void take(bool to_change) final {
    if (is_taken_ && (may_change_ || !to_change))
      return;
    give_back();
    const CurrentContext current(context_);
    if (!stream_)
      stream_ = create_stream();
    check(driver().cuGraphicsResourceSetMapFlags_v2(resource_, to_change ? 0 : mapped_to_read),
          "take an object from OpenGL");
    check(driver().cuGraphicsMapResources(1, &resource_, stream_), "take an object from OpenGL");
    is_taken_ = true;
    may_change_ = to_change;
  }

  void give_back() final {
    const CurrentContext current(context_);
    if (std::exchange(is_taken_, false))
      check(driver().cuGraphicsUnmapResources(1, &resource_, stream_),
            "give an object back to OpenGL");
  }

  void finish() final {
    const CurrentContext current(context_);
    if (stream_)
      check(driver().cuStreamSynchronize(stream_), "exchange an object with OpenGL");
  }

  void close() noexcept final {
    const CurrentContext current(context_);
    if (is_taken_)
      driver().cuGraphicsUnmapResources(1, &resource_, stream_);
    driver().cuGraphicsUnregisterResource(resource_);
    if (stream_)
      driver().cuStreamDestroy_v2(stream_);
  }

protected:
  static void check_size(Result result) {
    check(result, "reach an OpenGL object, which may have been resized");
  }

  ContextHandle context_;
  GraphicsHandle resource_;
  StreamHandle stream_ = nullptr;

private:
  bool is_taken_ = false;
  bool may_change_ = false;
};

class BufferLink final : public Registration {
public:
  BufferLink(ContextHandle context, GraphicsHandle resource, uint64_t offset, uint64_t size)
      : Registration(context, resource), offset_(offset), size_(size) {}

  Address address() override {
    const CurrentContext current(context_);
    Address start = 0;
    size_t room = 0;
    check_size(driver().cuGraphicsResourceGetMappedPointer_v2(&start, &room, resource_));
    check_size(offset_ + size_ <= room ? Result::success : Result::invalid_value);
    return start + offset_;
  }

  void copy(Direction direction, Address own) override {
    const CurrentContext current(context_);
    check_size(direction == Direction::from_gl
                   ? driver().cuMemcpyAsync(own, address(), size_, stream_)
                   : driver().cuMemcpyAsync(address(), own, size_, stream_));
  }

private:
  uint64_t offset_;
  uint64_t size_;
};

/// OpenGL keeps an image's pixels in an order of its own, and kernels take them row by row.
class PlaneLink final : public Registration {
public:
  PlaneLink(ContextHandle context, GraphicsHandle resource, const GlPlane& plane, PixelMover& mover)
      : Registration(context, resource), plane_(plane), mover_(mover) {}

  Address address() override { return 0; }

  void copy(Direction direction, Address own) override {
    const CurrentContext current(context_);
    ArrayHandle array = nullptr;
    ArrayShape shape;
    check_size(driver().cuGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0));
    check_size(driver().cuArrayGetDescriptor_v2(&shape, array));
    check_size(plane_.width <= shape.width && plane_.height <= shape.height
                   ? Result::success
                   : Result::invalid_value);
    mover_.copy(direction, array, own, plane_, stream_);
  }

private:
  GlPlane plane_;
  PixelMover& mover_;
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
  GraphicsHandle resource = nullptr;
  if (driver().cuGraphicsGLRegisterBuffer(&resource, name, 0) != Result::success)
    return nullptr;
  return std::make_unique<BufferLink>(context, resource, offset, size);
}

std::unique_ptr<GlLink> link_gl_plane(ContextHandle context, uint32_t name, uint32_t target,
                                      const GlPlane& plane, PixelMover& mover) {
  GraphicsHandle resource = nullptr;
  if (driver().cuGraphicsGLRegisterImage(&resource, name, target, registered_as_surface) !=
      Result::success)
    return nullptr;
  return std::make_unique<PlaneLink>(context, resource, plane, mover);
}

} // namespace weft::cuda

#include "devices/cuda/gl_link.hpp"

namespace weft::cuda {
namespace {

class RegisteredBuffer final : public GlLink {
public:
  RegisteredBuffer(ContextHandle context, uint32_t name)
      : context_(context), stream_(create_stream()) {
    const Result result = driver().cuGraphicsGLRegisterBuffer(&resource_, name, 0);
    if (result != Result::success)
      driver().cuStreamDestroy_v2(stream_);
    check(result, "reach OpenGL's memory");
  }

  void read(Address to, uint64_t size) override {
    while_mapped([&](Address buffer) { return driver().cuMemcpyAsync(to, buffer, size, stream_); });
  }

  void write(Address from, uint64_t size) override {
    while_mapped(
        [&](Address buffer) { return driver().cuMemcpyAsync(buffer, from, size, stream_); });
  }

  void close() noexcept override {
    const CurrentContext current(context_);
    driver().cuGraphicsUnregisterResource(resource_);
    driver().cuStreamDestroy_v2(stream_);
  }

private:
  /// Mapping and unmapping order the stream's work with OpenGL's.
  template <class Enqueue>
  void while_mapped(Enqueue enqueue) {
    const CurrentContext current(context_);
    check(driver().cuGraphicsMapResources(1, &resource_, stream_), "take a buffer from OpenGL");
    Address buffer = 0;
    size_t size = 0;
    Result result = driver().cuGraphicsResourceGetMappedPointer_v2(&buffer, &size, resource_);
    if (result == Result::success)
      result = enqueue(buffer);
    const Result unmapped = driver().cuGraphicsUnmapResources(1, &resource_, stream_);
    check(driver().cuStreamSynchronize(stream_), "copy an OpenGL object");
    check(result, "copy an OpenGL object");
    check(unmapped, "give a buffer back to OpenGL");
  }

  ContextHandle context_;
  StreamHandle stream_;
  GraphicsHandle resource_ = nullptr;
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

std::unique_ptr<GlLink> link_gl_buffer(ContextHandle context, uint32_t name) {
  return std::make_unique<RegisteredBuffer>(context, name);
}

} // namespace weft::cuda

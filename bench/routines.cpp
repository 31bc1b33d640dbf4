#include "routines.hpp"

#include "../tests/gl/gl_contexts.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace weft::bench {
namespace {

double time_launches(Setting& setting, bool waits_for_each) {
  cl::Kernel kernel(cl::Program(setting.context,
                                "kernel void k(global uint* p) { p[get_global_id(0)] |= 1; }",
                                true),
                    "k");
  kernel.setArg(0, setting.output);
  return median_time([&] {
    for (int launch = 0; launch < 1000; ++launch) {
      setting.queue.enqueueNDRangeKernel(kernel, cl::NullRange, setting.words);
      if (waits_for_each)
        setting.queue.finish();
    }
    setting.queue.finish();
  });
}

// As in clblast_c.h.
constexpr int row_major = 101, as_it_is = 111, transposed = 112;
constexpr size_t no_offset = 0, adjacent = 1;

/// The library is opened only now, since it would load the C++ library before the platform does.
template <class... Arguments>
double time_clblast(Setting& setting, const char* name, Arguments... arguments) {
  void* const library = dlopen("libclblast.so.1", RTLD_NOW);
  if (!library)
    throw std::runtime_error("CLBlast is not installed");
  const auto function =
      reinterpret_cast<int (*)(Arguments..., cl_command_queue*, cl_event*)>(dlsym(library, name));
  return median_time([&] {
    if (const int status = function(arguments..., &setting.queue(), nullptr))
      throw std::runtime_error(name + (" returned " + std::to_string(status)));
    setting.queue.finish();
  });
}

/// Leaves the first word alone in the output, so that the checksum speaks of it.
void keep_first_word(Setting& setting) {
  setting.queue.enqueueFillBuffer(setting.output, 0, sizeof(cl_uint),
                                  setting.bytes() - sizeof(cl_uint));
}

/// An OpenGL context, and an OpenCL context on the same device that shares its objects.
struct Sharing {
  explicit Sharing(const Setting& setting) {
    const auto device = setting.queue.getInfo<CL_QUEUE_DEVICE>();
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    gl.properties.insert(
        gl.properties.begin(),
        {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform())});
    context = cl::Context(device, gl.properties.data());
    queue = cl::CommandQueue(context);
  }

  double time(const cl::Memory& object, const std::function<void()>& draw,
              const std::function<void()>& fill) const {
    const std::vector objects{object};
    return median_time([&] {
      draw();
      glFinish();
      queue.enqueueAcquireGLObjects(&objects);
      fill();
      queue.enqueueReleaseGLObjects(&objects);
      queue.finish();
    });
  }

  test::GlContext gl = test::open_gl_context();
  cl::Context context;
  cl::CommandQueue queue;
};

constexpr cl_uint drawn = 0x1234'5678;

void report(Setting& setting, const std::vector<cl_uint>& words) {
  setting.queue.enqueueWriteBuffer(setting.output, CL_TRUE, 0, setting.bytes(), words.data());
}

} // namespace

size_t Setting::side() const {
  return std::lround(std::sqrt(words));
}

double median_time(const std::function<void()>& run) {
  using Clock = std::chrono::steady_clock;
  using namespace std::chrono_literals;
  run();
  std::vector<double> times;
  for (const auto end = Clock::now() + 300ms; times.size() < 5 || Clock::now() < end;) {
    const auto start = Clock::now();
    run();
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double launch_and_wait(Setting& setting) {
  return time_launches(setting, true);
}

double launch_back_to_back(Setting& setting) {
  return time_launches(setting, false);
}

double write_pageable(Setting& setting) {
  const std::vector<cl_uint> words(setting.words, drawn);
  return median_time([&] {
    report(setting, words);
    setting.queue.finish();
  });
}

double read_pageable(Setting& setting) {
  std::vector<cl_uint> words(setting.words);
  const double time = median_time([&] {
    setting.queue.enqueueReadBuffer(setting.input, CL_TRUE, 0, setting.bytes(), words.data());
  });
  report(setting, words);
  return time;
}

double clblast_product(Setting& setting) {
  const size_t n = setting.side();
  return time_clblast(setting, "CLBlastSgemm", row_major, as_it_is, as_it_is, n, n, n, 1.0F,
                      setting.input(), no_offset, n, setting.input(), no_offset, n, 0.0F,
                      setting.output(), no_offset, n);
}

double clblast_dot(Setting& setting) {
  keep_first_word(setting);
  const size_t half = setting.words / 2;
  return time_clblast(setting, "CLBlastSdot", half, setting.output(), no_offset, setting.input(),
                      no_offset, adjacent, setting.input(), half, adjacent);
}

double clblast_sum(Setting& setting) {
  keep_first_word(setting);
  return time_clblast(setting, "CLBlastSsum", setting.words, setting.output(), no_offset,
                      setting.input(), no_offset, adjacent);
}

double clblast_transpose(Setting& setting) {
  const size_t n = setting.side();
  return time_clblast(setting, "CLBlastSomatcopy", row_major, transposed, n, n, 1.0F,
                      setting.input(), no_offset, n, setting.output(), no_offset, n);
}

double share_buffer(Setting& setting) {
  const Sharing sharing(setting);
  std::vector<cl_uint> words(setting.words);
  const auto size = static_cast<GLsizeiptr>(setting.bytes());
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, size, words.data(), GL_DYNAMIC_DRAW);
  const cl::BufferGL buffer(sharing.context, CL_MEM_READ_WRITE, name);
  const double time = sharing.time(
      buffer, [&] { glNamedBufferSubData(name, sizeof drawn, sizeof drawn, &drawn); },
      [&] { sharing.queue.enqueueFillBuffer(buffer, ~drawn, 0, sizeof drawn); });
  glGetNamedBufferSubData(name, 0, size, words.data());
  report(setting, words);
  return time;
}

double share_texture(Setting& setting) {
  const Sharing sharing(setting);
  std::vector<cl_uint> words(setting.words);
  const auto side = static_cast<GLsizei>(setting.side());
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  glTextureStorage2D(name, 1, GL_RGBA8, side, side);
  glTextureSubImage2D(name, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, words.data());
  const cl::ImageGL image(sharing.context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, name);
  const cl_float4 colour{{1, 0, 1, 0}};
  const double time = sharing.time(
      image, [&] { glTextureSubImage2D(name, 0, 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &drawn); },
      [&] { sharing.queue.enqueueFillImage(image, colour, {0, 0, 0}, {1, 1, 1}); });
  glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(setting.bytes()),
                    words.data());
  report(setting, words);
  return time;
}

} // namespace weft::bench

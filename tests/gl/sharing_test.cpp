// cl_khr_gl_sharing.
#include "fixture.hpp"
#include "gl_contexts.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

namespace weft::test {
namespace {

/// Null without the mock driver.
template <class Function>
Function* mock_function(const char* name) {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return reinterpret_cast<Function*>(driver ? dlsym(driver, name) : nullptr);
}

class Sharing : public Fixture {
protected:
  /// The queue is on the last device, which may have memory of its own.
  explicit Sharing(GlKind kind = GlKind::plain) : gl(open_gl_context(kind)) {
    size_t size = 0;
    cl_device_id devices[16];
    gl.properties.insert(gl.properties.end() - 1,
                         {CL_CONTEXT_PLATFORM, reinterpret_cast<intptr_t>(platform())});
    check(clGetGLContextInfoKHR(gl.properties.data(), CL_DEVICES_FOR_GL_CONTEXT_KHR, sizeof devices,
                                devices, &size));
    const size_t count = size / sizeof(cl_device_id);
    if (info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) != CL_DEVICE_TYPE_GPU)
      device = devices[count - 1];
    context =
        Context(clCreateContext(gl.properties.data(), count, devices, nullptr, nullptr, Checked()));
    queue = make_queue();
  }

  static GLuint gl_buffer(const std::vector<int>& values) {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glNamedBufferStorage(name, values.size() * sizeof(int), values.data(), 0);
    return name;
  }

  static std::vector<int> content(GLuint buffer, size_t count) {
    std::vector<int> values(count);
    glGetNamedBufferSubData(buffer, 0, count * sizeof(int), values.data());
    return values;
  }

  static GLuint gl_texture(GLenum target) {
    GLuint name = 0;
    glCreateTextures(target, 1, &name);
    return name;
  }

  Memory share_texture(GLenum target, GLint level, GLuint name) const {
    return Memory(clCreateFromGLTexture(context, CL_MEM_READ_ONLY, target, level, name, Checked()));
  }

  template <class Action>
  void holding(cl_mem memory, Action action) const {
    check(clEnqueueAcquireGLObjects(queue, 1, &memory, 0, nullptr, nullptr));
    action();
    check(clEnqueueReleaseGLObjects(queue, 1, &memory, 0, nullptr, nullptr));
    check(clFinish(queue));
  }

  /// Expects `bytes` in the image, and leaves them there in reverse.
  void expect_and_reverse_held(cl_mem image, std::array<size_t, 3> region,
                               std::vector<uint8_t>& bytes) const {
    constexpr size_t origin[3] = {};
    std::vector<uint8_t> found(bytes.size());
    check(clEnqueueReadImage(queue, image, CL_TRUE, origin, region.data(), 0, 0, found.data(), 0,
                             nullptr, nullptr));
    EXPECT_EQ(found, bytes);
    std::ranges::reverse(bytes);
    check(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region.data(), 0, 0, bytes.data(), 0,
                              nullptr, nullptr));
  }

  void expect_and_reverse(cl_mem image, std::array<size_t, 3> region,
                          std::vector<uint8_t>& bytes) const {
    holding(image, [&] { expect_and_reverse_held(image, region, bytes); });
  }

  /// No float among them is a NaN or a denormal.
  static std::vector<uint8_t> pattern(size_t size) {
    return table<uint8_t>(size, [](size_t i) { return 8 + i % 101; });
  }

  GlContext gl;
};

TEST_F(Sharing, KernelsChangeABufferFromAnyThread) {
  const GLuint name = gl_buffer({1, 2, 3});
  const Memory shared(clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name, Checked()));
  const Kernel twice = kernel("kernel void k(global int* p) { p[get_global_id(0)] *= 2; }");
  const auto change = [&] { holding(shared, [&] { run(twice, {2}, {}, shared); }); };
  change();
  EXPECT_EQ(content(name, 3), (std::vector{2, 4, 3}));
  glCopyNamedBufferSubData(gl_buffer({7}), name, 0, 0, sizeof(int));
  glFinish();
  std::thread(change).join();
  EXPECT_EQ(content(name, 3), (std::vector{14, 8, 3}));

  cl_gl_object_type type = 0;
  GLuint reported = 0;
  check(clGetGLObjectInfo(shared, &type, &reported));
  EXPECT_EQ(std::pair(type, reported), std::pair(cl_gl_object_type{CL_GL_OBJECT_BUFFER}, name));
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

class SpecialContext : public Sharing, public testing::WithParamInterface<GlKind> {
protected:
  SpecialContext() : Sharing(GetParam()) {}
};

TEST_P(SpecialContext, SharesABuffer) {
  const GLuint name = gl_buffer({1, 2, 3});
  const Memory shared(clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name, Checked()));
  holding(shared,
          [&] { check(clEnqueueCopyBuffer(queue, shared, shared, 0, 8, 4, 0, nullptr, nullptr)); });
  EXPECT_EQ(content(name, 3), (std::vector{1, 2, 1}));
  cl_int code = CL_SUCCESS;
  clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name + 100, &code);
  EXPECT_EQ(code, CL_INVALID_GL_OBJECT);
}

INSTANTIATE_TEST_SUITE_P(Sharing, SpecialContext,
                         testing::Values(GlKind::robust, GlKind::without_errors));

TEST_F(Sharing, BuffersOfChangingSizesComeAndGoBetweenDevices) {
  const Queue first(clCreateCommandQueueWithProperties(
      context,
      info<std::vector<cl_device_id>>(clGetContextInfo, context.get(), CL_CONTEXT_DEVICES).front(),
      nullptr, Checked()));
  for (const size_t count : {5, 300'007, 9}) {
    std::vector<int> values = table<int>(count, [](size_t i) { return i; }), found(count);
    const GLuint name = gl_buffer(values);
    const Memory shared(clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, name, Checked()));
    holding(shared, [&] {
      check(clFinish(queue));
      check(clEnqueueReadBuffer(first, shared, CL_TRUE, 0, count * sizeof(int), found.data(), 0,
                                nullptr, nullptr));
      EXPECT_EQ(found, values);
      values[1] = values[3] = -7;
      check(clEnqueueWriteBuffer(first, shared, CL_TRUE, sizeof(int), sizeof(int), &values[1], 0,
                                 nullptr, nullptr));
      check(clEnqueueWriteBuffer(queue, shared, CL_TRUE, 3 * sizeof(int), sizeof(int), &values[3],
                                 0, nullptr, nullptr));
    });
    EXPECT_EQ(content(name, count), values);
  }
}

TEST_F(Sharing, TheCardThatDrawsReachesTheObjectsItself) {
  const auto registered = mock_function<int()>("mock_cuda_registered_objects");
  const std::string_view vendor = reinterpret_cast<const char*>(glGetString(GL_VENDOR));
  if (info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) != CL_DEVICE_TYPE_GPU ||
      !(registered || vendor.starts_with("NVIDIA")))
    GTEST_SKIP() << "OpenGL does not draw on the device";
  cl_device_id current = nullptr;
  check(clGetGLContextInfoKHR(gl.properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR,
                              sizeof(cl_device_id), &current, nullptr));
  EXPECT_EQ(current, device);
  if (!registered)
    return;

  const int before = registered();
  Memory shared(clCreateFromGLBuffer(context, 0, gl_buffer({1, 2}), Checked()));
  holding(shared, [] {});
  holding(shared, [] {});
  EXPECT_EQ(registered(), before + 1);
  EXPECT_EQ(mock_function<pid_t()>("mock_cuda_last_mapping_thread")(), gettid())
      << "a context of Weft's own has taken the buffer";
  shared = {};
  EXPECT_EQ(registered(), before);
}

TEST_F(Sharing, ABufferIsUsedInPlaceWhereverItMoves) {
  context = Context(clCreateContext(gl.properties.data(), 1, &device, nullptr, nullptr, Checked()));
  queue = make_queue();
  const GLuint name = gl_buffer({1, 2, 3, 4});
  const Memory shared(clCreateFromGLBuffer(context, 0, name, Checked()));
  const auto move = mock_function<void()>("mock_cuda_move_object");
  const auto used = mock_function<size_t()>("mock_cuda_used_bytes");
  const size_t used_before = used ? used() : 0;
  const auto pass_on = [&](size_t from) {
    check(clEnqueueCopyBuffer(queue, shared, shared, from * sizeof(int), (from + 1) * sizeof(int),
                              sizeof(int), 0, nullptr, nullptr));
  };
  holding(shared, [&] { pass_on(0); });
  EXPECT_EQ(content(name, 4), (std::vector{1, 1, 3, 4}));

  if (move)
    move();
  // Two frames are enqueued before the first can start.
  const Event gate(clCreateUserEvent(context, Checked()));
  const cl_event handle = gate;
  const cl_mem object = shared;
  check(clEnqueueAcquireGLObjects(queue, 1, &object, 1, &handle, nullptr));
  pass_on(1);
  check(clEnqueueReleaseGLObjects(queue, 1, &object, 0, nullptr, nullptr));
  check(clEnqueueAcquireGLObjects(queue, 1, &object, 0, nullptr, nullptr));
  pass_on(2);
  check(clEnqueueReleaseGLObjects(queue, 1, &object, 0, nullptr, nullptr));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(clFinish(queue));
  EXPECT_EQ(content(name, 4), (std::vector{1, 1, 1, 1}));
  if (used)
    EXPECT_EQ(used(), used_before);
}

TEST_F(Sharing, TexturesOfEachFormatComeAndGo) {
  struct Format {
    GLenum internal, layout, type;
    cl_image_format image;
    size_t size;
  };
  for (const Format& format : std::initializer_list<Format>{
           {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}, 4},
           {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}, 4},
           {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_sRGBA, CL_UNORM_INT8}, 4},
           {GL_R8_SNORM, GL_RED, GL_BYTE, {CL_R, CL_SNORM_INT8}, 1},
           {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, {CL_RG, CL_UNORM_INT16}, 4},
           {GL_R16F, GL_RED, GL_HALF_FLOAT, {CL_R, CL_HALF_FLOAT}, 2},
           {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE, {CL_RG, CL_UNSIGNED_INT8}, 2},
           {GL_R8, GL_RED, GL_UNSIGNED_BYTE, {CL_R, CL_UNORM_INT8}, 1},
           {GL_RG32F, GL_RG, GL_FLOAT, {CL_RG, CL_FLOAT}, 8},
           {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, {CL_RGBA, CL_SIGNED_INT32}, 16},
           {GL_RGBA32F, GL_RGBA, GL_FLOAT, {CL_RGBA, CL_FLOAT}, 16}}) {
    SCOPED_TRACE(format.internal);
    std::vector<uint8_t> bytes = pattern(7 * 5 * format.size), found(bytes.size());
    const GLuint name = gl_texture(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, name);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, format.internal, 7, 5, 0, format.layout, format.type,
                 bytes.data());
    const Memory image = share_texture(GL_TEXTURE_2D, 0, name);
    const auto given = info<cl_image_format>(clGetImageInfo, image.get(), CL_IMAGE_FORMAT);
    EXPECT_EQ(given.image_channel_order, format.image.image_channel_order);
    EXPECT_EQ(given.image_channel_data_type, format.image.image_channel_data_type);
    expect_and_reverse(image, {7, 5, 1}, bytes);
    glGetTextureImage(name, 0, format.layout, format.type, found.size(), found.data());
    EXPECT_EQ(found, bytes);
  }
}

TEST_F(Sharing, ATextureGoesBackAndForthBetweenThreads) {
  constexpr GLsizei width = 131, height = 70;
  for (const cl_mem_flags flags : {CL_MEM_READ_ONLY, CL_MEM_READ_WRITE}) {
    std::vector<uint8_t> bytes = pattern(size_t{4} * width * height), found(bytes.size());
    const GLuint name = gl_texture(GL_TEXTURE_2D);
    glTextureStorage2D(name, 1, GL_RGBA8, width, height);
    const Memory image(clCreateFromGLTexture(context, flags, GL_TEXTURE_2D, 0, name, Checked()));
    const cl_mem handle = image;
    // Each bit says whether this thread, whose context is current, acquires or releases.
    for (const unsigned here : {3, 3, 1, 2, 0, 3}) {
      const auto exchange = [&](bool is_here, auto call) {
        const auto job = [&] {
          EXPECT_EQ(call(queue, 1, &handle, 0, nullptr, nullptr), CL_SUCCESS);
          EXPECT_EQ(clFinish(queue), CL_SUCCESS);
        };
        is_here ? job() : std::thread(job).join();
      };
      std::ranges::rotate(bytes, bytes.begin() + 1);
      glTextureSubImage2D(name, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
      glFinish();
      exchange(here & 1, clEnqueueAcquireGLObjects);
      expect_and_reverse_held(image, {width, height, 1}, bytes);
      exchange(here & 2, clEnqueueReleaseGLObjects);
      glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, found.size(), found.data());
      EXPECT_EQ(found, bytes) << "flags " << flags << ", threads " << here;
    }
  }
}

TEST_F(Sharing, TexturesOfEachTargetComeAndGo) {
  struct Case {
    GLenum target;
    int rank; ///< As OpenGL's calls count
    GLint level;
    std::array<int, 3> whole, part;
  };
  for (const auto& [target, rank, level, whole, part] :
       std::initializer_list<Case>{{GL_TEXTURE_1D, 1, 1, {10, 1, 1}, {5, 1, 1}},
                                   {GL_TEXTURE_1D_ARRAY, 2, 1, {10, 3, 1}, {5, 3, 1}},
                                   {GL_TEXTURE_RECTANGLE, 2, 0, {5, 3, 1}, {5, 3, 1}},
                                   {GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 2, 1, {6, 6, 1}, {3, 3, 1}},
                                   {GL_TEXTURE_2D_ARRAY, 3, 1, {10, 6, 4}, {5, 3, 4}},
                                   {GL_TEXTURE_3D, 3, 1, {10, 6, 4}, {5, 3, 2}}}) {
    SCOPED_TRACE(target);
    const GLenum binding = target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y ? GL_TEXTURE_CUBE_MAP : target;
    const GLuint name = gl_texture(binding);
    glBindTexture(binding, name);
    const auto [x, y, z] = part;
    std::vector<uint8_t> bytes = pattern(4 * x * y * z), found(bytes.size());
    if (rank == 1) {
      glTexStorage1D(binding, level + 1, GL_RGBA8, whole[0]);
      glTexSubImage1D(target, level, 0, x, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    } else if (rank == 2) {
      glTexStorage2D(binding, level + 1, GL_RGBA8, whole[0], whole[1]);
      glTexSubImage2D(target, level, 0, 0, x, y, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    } else {
      glTexStorage3D(binding, level + 1, GL_RGBA8, whole[0], whole[1], whole[2]);
      glTexSubImage3D(target, level, 0, 0, 0, x, y, z, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    }
    const Memory image = share_texture(target, level, name);
    EXPECT_EQ(info<GLenum>(clGetGLTextureInfo, image.get(), CL_GL_TEXTURE_TARGET), target);
    EXPECT_EQ(info<GLint>(clGetGLTextureInfo, image.get(), CL_GL_MIPMAP_LEVEL), level);
    expect_and_reverse(image, {size_t(x), size_t(y), size_t(z)}, bytes);
    glGetTexImage(target, level, GL_RGBA, GL_UNSIGNED_BYTE, found.data());
    EXPECT_EQ(found, bytes);
  }
}

TEST_F(Sharing, EachFaceOfAMutableCubeMapIsItsOwn) {
  constexpr GLenum first = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
  const GLuint name = gl_texture(GL_TEXTURE_CUBE_MAP);
  glBindTexture(GL_TEXTURE_CUBE_MAP, name);
  std::array<std::vector<uint8_t>, 6> faces;
  for (GLenum face = 0; face < faces.size(); ++face) {
    faces[face] = table<uint8_t>(4 * 10 * 10, [&](size_t i) { return i + 3 * face; });
    glTexImage2D(first + face, 0, GL_RGBA8, 10, 10, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 faces[face].data());
  }
  for (const GLenum face : {0, 3, 4})
    expect_and_reverse(share_texture(first + face, 0, name), {10, 10, 1}, faces[face]);
  for (GLenum face = 0; face < faces.size(); ++face) {
    std::vector<uint8_t> found(faces[face].size());
    glGetTexImage(first + face, 0, GL_RGBA, GL_UNSIGNED_BYTE, found.data());
    EXPECT_EQ(found, faces[face]) << face;
  }
}

TEST_F(Sharing, AKernelReadsABufferTextureAndDrawsInARenderbuffer) {
  const GLuint texture = gl_texture(GL_TEXTURE_BUFFER);
  glTextureBuffer(texture, GL_R32I, gl_buffer({5, 6, 7}));
  GLuint target = 0, frame = 0;
  glCreateRenderbuffers(1, &target);
  glNamedRenderbufferStorage(target, GL_R32I, 3, 2);
  glCreateFramebuffers(1, &frame);
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glNamedFramebufferRenderbuffer(frame, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
  constexpr GLint nines[] = {9, 9, 9, 9};
  glClearBufferiv(GL_COLOR, 0, nines);

  const Memory from = share_texture(GL_TEXTURE_BUFFER, 0, texture);
  const Memory to(clCreateFromGLRenderbuffer(context, CL_MEM_WRITE_ONLY, target, Checked()));
  const Kernel copy = kernel(R"(kernel void k(write_only image2d_t to, image1d_buffer_t from) {
    int x = get_global_id(0);
    write_imagei(to, (int2)(x, 1), read_imagei(from, x));
  })");
  holding(from, [&] { holding(to, [&] { run(copy, {3}, {}, to, from); }); });
  std::vector<int> found(6);
  glReadPixels(0, 0, 3, 2, GL_RED_INTEGER, GL_INT, found.data());
  EXPECT_EQ(found, (std::vector{9, 9, 9, 5, 6, 7}));
}

TEST_F(Sharing, ItsFunctionsAreFoundByName) {
  const auto create = reinterpret_cast<decltype(&clCreateFromGLBuffer)>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clCreateFromGLBuffer"));
  ASSERT_NE(create, nullptr);
  const Memory shared(create(context, 0, gl_buffer({1, 2}), Checked()));
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, shared.get(), CL_MEM_SIZE), 2 * sizeof(int));
}

TEST_F(Sharing, BadObjectsGetTheSpecifiedErrors) {
  const GLuint plain = gl_texture(GL_TEXTURE_2D), packed = gl_texture(GL_TEXTURE_2D);
  glTextureStorage2D(plain, 1, GL_RGBA8, 4, 4);
  glTextureStorage2D(packed, 1, GL_RGB10_A2, 4, 4);
  const auto code = [](cl_context context, cl_mem_flags flags, GLenum target, GLint level,
                       GLuint name) {
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(clCreateFromGLTexture(context, flags, target, level, name, &code), nullptr);
    return code;
  };
  EXPECT_EQ(code(make_context({device}), 0, GL_TEXTURE_2D, 0, plain), CL_INVALID_CONTEXT);
  EXPECT_EQ(code(context, CL_MEM_USE_HOST_PTR, GL_TEXTURE_2D, 0, plain), CL_INVALID_VALUE);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_CUBE_MAP, 0, plain), CL_INVALID_VALUE);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_2D, -1, plain), CL_INVALID_MIP_LEVEL);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_2D, 3, plain), CL_INVALID_MIP_LEVEL);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_3D, 0, plain), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_2D, 0, 999), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_2D, 0, gl_texture(GL_TEXTURE_2D)), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(code(context, 0, GL_TEXTURE_2D, 0, packed), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);

  const auto own = filled<int>(1);
  const cl_mem handle = own;
  EXPECT_EQ(clEnqueueAcquireGLObjects(queue, 1, &handle, 0, nullptr, nullptr),
            CL_INVALID_GL_OBJECT);
  EXPECT_EQ(clEnqueueReleaseGLObjects(queue, 1, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueAcquireGLObjects(queue, 0, nullptr, 0, nullptr, nullptr), CL_SUCCESS);
}

TEST_F(Sharing, BadPropertiesGetTheSpecifiedErrors) {
  const auto code = [&](std::vector<cl_context_properties> properties) {
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(clCreateContext(properties.data(), 1, &device, nullptr, nullptr, &code), nullptr);
    return code;
  };
  const auto& good = gl.properties;
  EXPECT_EQ(code({good[0], good[1], 0}), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
  EXPECT_EQ(code({good[0], good[3], good[2], good[3], 0}), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
  EXPECT_EQ(code({good[0], good[1], CL_EGL_DISPLAY_KHR, 1, CL_GLX_DISPLAY_KHR, 1, 0}),
            CL_INVALID_OPERATION);
}

TEST_F(Sharing, AnObjectThatShrankFailsTheCommandAndNothingElse) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, 8 << 20, nullptr, GL_STATIC_DRAW);
  const Memory shared(clCreateFromGLBuffer(context, 0, name, Checked()));
  holding(shared, [] {});
  glNamedBufferData(name, 16, nullptr, GL_STATIC_DRAW);
  const cl_mem handle = shared;
  cl_event event = nullptr;
  check(clEnqueueAcquireGLObjects(queue, 1, &handle, 0, nullptr, &event));
  const Event acquired(event);
  EXPECT_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  glDeleteBuffers(1, &name);

  queue = make_queue();
  const GLuint other = gl_buffer({1, 2});
  const Memory sound(clCreateFromGLBuffer(context, 0, other, Checked()));
  holding(sound, [&] {
    check(
        clEnqueueCopyBuffer(queue, sound, sound, 0, sizeof(int), sizeof(int), 0, nullptr, nullptr));
  });
  EXPECT_EQ(content(other, 2), (std::vector{1, 1}));
}

TEST_F(Sharing, AClosedDisplayFailsTheCommandAndNothingElse) {
  const Memory shared(clCreateFromGLBuffer(context, 0, gl_buffer({1}), Checked()));
  holding(shared, [] {});
  gl.display.reset();
  const cl_mem handle = shared;
  cl_event event = nullptr;
  check(clEnqueueAcquireGLObjects(queue, 1, &handle, 0, nullptr, &event));
  const Event acquired(event);
  EXPECT_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

} // namespace
} // namespace weft::test

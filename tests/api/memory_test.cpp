#include "helpers.hpp"

#include <cstring>

namespace weft::test {
namespace {

using Buffers = Fixture;

TEST_F(Buffers, BadCreationGetsItsCode) {
  int word = 0;
  const auto code = [&](cl_mem_flags flags, size_t size, void* pointer) {
    return creation_code(clCreateBuffer, context, flags, size, pointer);
  };
  EXPECT_EQ(code(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(code(0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(code(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(code(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &word), CL_INVALID_VALUE);
  EXPECT_EQ(code(CL_MEM_COPY_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_EQ(code(0, 4, &word), CL_INVALID_HOST_PTR);
  EXPECT_TRUE(reported("clCreateBuffer: host_ptr"));

  const auto parent = filled<char>(512);
  const auto sub_code = [&](size_t origin, size_t size) {
    const cl_buffer_region region{origin, size};
    return creation_code(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_EQ(sub_code(4, 4), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(sub_code(128, SIZE_MAX), CL_INVALID_VALUE);
  EXPECT_EQ(sub_code(128, 0), CL_INVALID_BUFFER_SIZE);
}

TEST_F(Buffers, SizesThatWrapAreOutOfBounds) {
  const auto data = filled<char>(64);
  std::array<char, 64> host{};
  EXPECT_EQ(
      clEnqueueReadBuffer(queue, data, CL_TRUE, 8, -size_t{4}, host.data(), 0, nullptr, nullptr),
      CL_INVALID_VALUE);
  const size_t zero[3] = {}, far[3] = {0, size_t{1} << 62, 0}, region[3] = {4, 1, 1};
  EXPECT_EQ(clEnqueueReadBufferRect(queue, data, CL_TRUE, far, zero, region, 4, 0, 0, 0,
                                    host.data(), 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(Buffers, RectanglesThatInterleaveDoNotOverlap) {
  const auto data = buffer(table<int>(16, std::identity()));
  const auto copy_to_column = [&](size_t column) {
    const size_t from[3] = {}, to[3] = {4 * column, 0, 0}, region[3] = {8, 4, 1};
    return clEnqueueCopyBufferRect(queue, data, data, from, to, region, 16, 0, 16, 0, 0, nullptr,
                                   nullptr);
  };
  EXPECT_EQ(copy_to_column(1), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy_to_column(2), CL_SUCCESS);
  EXPECT_EQ(read(data), table<int>(16, [](int index) { return index & ~2; }));
}

TEST_F(Buffers, HostAccessFlagsAreInherited) {
  const Memory parent(clCreateBuffer(context, CL_MEM_HOST_READ_ONLY, 256, nullptr, Checked()));
  const int word = 0;
  EXPECT_EQ(clEnqueueWriteBuffer(queue, sub_buffer(parent, 128, 4), CL_TRUE, 0, 4, &word, 0,
                                 nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(Buffers, UnalignedHostMemoryWorksAndMapsInPlace) {
  std::vector<float> host(1 + 8 * 64, 1);
  const Memory data(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 32 * 64, &host[1], Checked()));
  run(kernel("kernel void k(global float8* p) { p[get_global_id(0)] *= 3; }"), {64}, {}, data);
  void* const view = clEnqueueMapBuffer(queue, data, CL_TRUE, CL_MAP_READ, 0, 32 * 64, 0, nullptr,
                                        nullptr, Checked());
  EXPECT_EQ(view, &host[1]);
  EXPECT_EQ(host, table<float>(host.size(), [](size_t index) { return index == 0 ? 1 : 3; }));
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, data, view, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, data, view, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Buffers, DestructorCallbacksRunLatestFirstOnceNothingUsesTheBuffer) {
  std::string order;
  cl_mem data = clCreateBuffer(context, 0, 4, nullptr, Checked());
  check(clSetMemObjectDestructorCallback(
      data, [](cl_mem, void* text) { *static_cast<std::string*>(text) += 'a'; }, &order));
  check(clSetMemObjectDestructorCallback(
      data, [](cl_mem, void* text) { *static_cast<std::string*>(text) += 'b'; }, &order));
  const Event gate(clCreateUserEvent(context, Checked()));
  const int zero = 0;
  const Event fill = enqueue_after({gate}, clEnqueueFillBuffer, queue, data, &zero, 4, 0, 4);
  check(clReleaseMemObject(data));
  EXPECT_EQ(order, "");
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  check(wait_for(fill));
  EXPECT_EQ(order, "ba");
}

class Images : public Fixture {
protected:
  Memory image(cl_image_format format, cl_image_desc desc, cl_mem_flags flags = 0,
               void* host = nullptr) const {
    return Memory(clCreateImage(context, flags, &format, &desc, host, Checked()));
  }

  template <class T>
  std::vector<T> pixels(cl_mem from, std::array<size_t, 3> region) const {
    std::vector<T> values(region[0] * region[1] * region[2]);
    check(clEnqueueReadImage(queue, from, CL_TRUE, origin, region.data(), 0, 0, values.data(), 0,
                             nullptr, nullptr));
    return values;
  }

  static cl_image_desc plane(size_t width, size_t height) {
    return {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  }

  static constexpr size_t origin[3] = {};
  static constexpr cl_image_format integers{CL_R, CL_SIGNED_INT32};
};

TEST_F(Images, BadCreationGetsItsCode) {
  const auto code = [&](cl_image_format format, cl_image_desc desc) {
    return creation_code(clCreateImage, context, 0, &format, &desc, nullptr);
  };
  EXPECT_EQ(code({CL_R, 1}, plane(4, 4)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(code(integers, plane(1 << 20, 4)), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(code(integers, {}), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(code({CL_RGB, CL_UNORM_SHORT_565}, plane(4, 4)), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_TRUE(reported("is not supported"));
}

TEST_F(Images, FillConvertsAndOrdersChannels) {
  const Memory target = image({CL_BGRA, CL_UNORM_INT8}, plane(3, 2));
  const float colour[4] = {2, 0.5, -1, 0.2};
  const size_t region[3] = {3, 2, 1};
  check(clEnqueueFillImage(queue, target, colour, origin, region, 0, nullptr, nullptr));
  EXPECT_EQ(pixels<uint32_t>(target, {3, 2, 1}), std::vector<uint32_t>(6, 0x33ff8000));
}

TEST_F(Images, TheLayersOfA1DArrayCopyToRows) {
  std::vector<int> host = table<int>(16, std::identity());
  const Memory layers = image(integers,
                              {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY,
                               .image_width = 3,
                               .image_array_size = 2,
                               .image_row_pitch = 16,
                               .image_slice_pitch = 32},
                              CL_MEM_USE_HOST_PTR, host.data());
  const Memory rows = image(integers, plane(3, 2));
  const size_t region[3] = {3, 2, 1};
  check(clEnqueueCopyImage(queue, layers, rows, origin, origin, region, 0, nullptr, nullptr));
  EXPECT_EQ(pixels<int>(rows, {3, 2, 1}), (std::vector{0, 1, 2, 8, 9, 10}));
}

TEST_F(Images, AKernelSeesEachSamplerAndTheBufferBehindAnImage) {
  const auto data = buffer<int>({1, 2, 3, 4});
  cl_image_desc desc = plane(4, 1);
  desc.buffer = data;
  const Memory view = image(integers, desc);
  const Kernel sample =
      kernel(R"(kernel void k(read_only image2d_t in, sampler_t s, global int* out) {
    *out = read_imagei(in, s, (float2)(1.3f, 0.5f)).x;
  })");
  const auto out = filled<int>(1);
  for (const auto [mode, expected] : {std::array{CL_ADDRESS_CLAMP, 0},
                                      {CL_ADDRESS_CLAMP_TO_EDGE, 4},
                                      {CL_ADDRESS_REPEAT, 2},
                                      {CL_ADDRESS_MIRRORED_REPEAT, 3}}) {
    const Sampler sampler(clCreateSampler(context, CL_TRUE, mode, CL_FILTER_NEAREST, Checked()));
    run(sample, {1}, {}, view, sampler, out);
    EXPECT_EQ(read(out)[0], expected) << mode;
  }
  EXPECT_EQ(clSetKernelArg(sample, 1, sizeof(cl_sampler), nullptr), CL_INVALID_SAMPLER);
}

using Svm = Fixture;

TEST_F(Svm, PointersInsideDataWorkInKernels) {
  struct Node {
    int* target;
    int value;
  };
  auto* const nodes = static_cast<Node*>(clSVMAlloc(context, 0, 2 * sizeof(Node), 0));
  ASSERT_NE(nodes, nullptr);
  const Node first{&nodes[1].value, 21};
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, nodes, &first, sizeof first, 0, nullptr, nullptr));
  const Kernel follow = kernel(R"(typedef struct { global int* target; int value; } Node;
    kernel void k(global Node* node) { *node->target = 2 * node->value; })",
                               "-cl-std=CL3.0");
  check(clSetKernelArgSVMPointer(follow, 0, nodes));
  launch(follow, {1});
  int result = 0;
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, &result, &nodes[1].value, 4, 0, nullptr, nullptr));
  EXPECT_EQ(result, 42);
  EXPECT_EQ(clEnqueueSVMMemFill(queue, nodes + 1, &result, 4, 64, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  clSVMFree(context, nodes);
}

} // namespace
} // namespace weft::test

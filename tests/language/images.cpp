#include "fixture.hpp"

#include <fmt/format.h>

namespace {

using namespace weft::test;
using Colour = std::array<float, 4>;

class Images : public Fixture {
protected:
  template <class T>
  Memory image(cl_image_format format, cl_image_desc shape, std::vector<T> pixels) {
    return Memory(
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data(), Checked()));
  }

  static cl_image_desc plane(size_t width, size_t height) {
    return {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  }

  /// The same whether the sampler is a constant or an argument.
  Colour sample(const Memory& from, const char* type, const char* addressing, const char* filter,
                const char* where) {
    const bool repeats = std::string_view(addressing).ends_with("REPEAT");
    const cl_addressing_mode mode = std::map<std::string, cl_addressing_mode>{
        {"CLAMP", CL_ADDRESS_CLAMP},
        {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
        {"REPEAT", CL_ADDRESS_REPEAT},
        {"MIRRORED_REPEAT",
         CL_ADDRESS_MIRRORED_REPEAT}}.at(addressing);
    const Sampler sampler(clCreateSampler(
        context, repeats, mode,
        filter == std::string("LINEAR") ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, Checked()));
    const auto colours = filled<Colour>(2);
    run(kernel(fmt::format(R"(
          constant sampler_t fixed = {0} | CLK_ADDRESS_{1} | CLK_FILTER_{2};
          kernel void k(global float4* out, read_only {3} image, sampler_t given) {{
            out[0] = read_imagef(image, fixed, {4});
            out[1] = read_imagef(image, given, {4});
          }})",
                           int{repeats}, addressing, filter, type, where)),
        {1}, {}, colours, from, sampler);
    const std::vector<Colour> got = read(colours);
    EXPECT_EQ(got[0], got[1]);
    return got[0];
  }

  template <class T>
  Colour only_pixel(cl_channel_order order, cl_channel_type type, std::vector<T> channels) {
    return sample(image({order, type}, plane(1, 1), std::move(channels)), "image2d_t", "CLAMP",
                  "NEAREST", "(int2)0");
  }
};

TEST_F(Images, AddressingAndFiltering) {
  const Memory ramp = image<float>({CL_R, CL_FLOAT}, plane(4, 2), {1, 2, 3, 4, 11, 12, 13, 14});
  const auto at = [&](const char* addressing, const char* filter, const char* where) {
    return sample(ramp, "image2d_t", addressing, filter, where)[0];
  };
  EXPECT_EQ(at("CLAMP_TO_EDGE", "NEAREST", "(int2)(9, -1)"), 4);
  EXPECT_EQ(at("CLAMP_TO_EDGE", "NEAREST", "(float2)(1e30f, NAN)"), 4);
  EXPECT_EQ(at("CLAMP_TO_EDGE", "LINEAR", "(float2)(1.75f, 1)"), 7.25);
  EXPECT_EQ(at("CLAMP", "LINEAR", "(float2)(4, 0.5f)"), 2);
  EXPECT_EQ(at("REPEAT", "LINEAR", "(float2)(-1, 0.25f)"), 2.5);
  EXPECT_EQ(at("MIRRORED_REPEAT", "NEAREST", "(float2)(1.375f, -0.75f)"), 13);
  EXPECT_EQ(sample(ramp, "image2d_t", "CLAMP", "NEAREST", "(int2)-1"), (Colour{0, 0, 0, 1}));
}

TEST_F(Images, LayersAreChosenButSlicesBlend) {
  cl_image_desc shape = plane(1, 1);
  shape.image_depth = shape.image_array_size = 2;
  shape.image_type = CL_MEM_OBJECT_IMAGE3D;
  const char* where = "(float4)(0.5f, 0.5f, 0.75f, 0)";
  EXPECT_EQ(sample(image<float>({CL_R, CL_FLOAT}, shape, {4, 8}), "image3d_t", "CLAMP", "LINEAR",
                   where)[0],
            5);
  shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
  EXPECT_EQ(sample(image<float>({CL_R, CL_FLOAT}, shape, {4, 8}), "image2d_array_t", "CLAMP",
                   "LINEAR", where)[0],
            8);
}

TEST_F(Images, Formats) {
  EXPECT_EQ(only_pixel<cl_uchar>(CL_BGRA, CL_UNORM_INT8, {255, 0, 0, 255}), (Colour{0, 0, 1, 1}));
  EXPECT_EQ(only_pixel<cl_short>(CL_RG, CL_SNORM_INT16, {-32768, 32767}), (Colour{-1, 1, 0, 1}));
  EXPECT_EQ(only_pixel<cl_half>(CL_LUMINANCE, CL_HALF_FLOAT, {0x4000}), (Colour{2, 2, 2, 1}));
  EXPECT_NEAR(only_pixel<cl_uchar>(CL_sRGBA, CL_UNORM_INT8, {128, 0, 0, 0})[0], 0.21586, 1e-4);
}

TEST_F(Images, WritesSaturateAndStayInside) {
  const Memory target =
      image<cl_uchar>({CL_BGRA, CL_UNORM_INT8}, plane(2, 2), std::vector<cl_uchar>(16, 7));
  run(kernel(R"(
    kernel void k(write_only image2d_t image) {
      write_imagef(image, (int2)(get_global_id(0) + 1, 0), (float4)(-1, 0.5f, 2, NAN));
    })"),
      {9}, {}, target);
  std::vector<cl_uchar> pixels(16);
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {2, 2, 1};
  check(clEnqueueReadImage(queue, target, CL_TRUE, origin, region, 0, 0, pixels.data(), 0, nullptr,
                           nullptr));
  EXPECT_EQ(pixels, (std::vector<cl_uchar>{7, 7, 7, 7, 255, 128, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7}));
}

} // namespace

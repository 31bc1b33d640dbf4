#include "artifact/ptx_form.hpp"
#include "card.hpp"

#include <cmath>
#include <random>

namespace weft::test {
namespace {

using Kernels = RealCard;

TEST_F(Kernels, TakeInlinePtxAndNvidiasOptions) {
  const auto out = filled<cl_uint>(64);
  run(kernel(R"(kernel void k(global uint* out) {
    uint lane; ulong wide; float root;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mul.wide.u32 %0, %1, %1;" : "=l"(wide) : "r"(lane << 16));
    asm("sqrt.rn.f32 %0, %1;" : "=f"(root) : "f"((float)(wide >> 32)));
    out[get_global_id(0)] = root;
  })",
             "-cl-nv-maxrregcount=32 -cl-nv-verbose -cl-nv-opt-level=3"),
      {64}, {64}, out);
  EXPECT_EQ(read(out), table<cl_uint>(64, [](size_t id) { return id % 32; }));
}

TEST_F(Kernels, UseAllOfLocalMemory) {
  const size_t words =
      info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE) / 4 - 16384;
  const auto out = filled<cl_uint>(2);
  run(kernel(R"(kernel void k(global uint* out, local uint* given, uint words) {
    local uint own[16384];
    for (uint i = get_local_id(0); i < words; i += 256) given[i] = 1;
    for (uint i = get_local_id(0); i < 16384; i += 256) own[i] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 255 - get_local_id(0); i < words; i += 256) atomic_add(out, given[i]);
    for (uint i = 255 - get_local_id(0); i < 16384; i += 256) atomic_add(out + 1, own[i]);
  })"),
      {256}, {256}, out, Local{4 * words}, cl_uint(words));
  EXPECT_EQ(read(out), (std::vector<cl_uint>{cl_uint(words), 2 * 16384}));
}

TEST_F(Kernels, TakeAllTheImagesThatTheDeviceReports) {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  std::vector<cl_uchar> white(4, 255);
  const Memory image(
      clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0, white.data(), Checked()));
  const auto count = info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_READ_IMAGE_ARGS);
  std::string parameters, sum;
  for (cl_uint index = 0; index < count; ++index) {
    parameters += "read_only image2d_t i" + std::to_string(index) + ",";
    sum += "+ read_imagef(i" + std::to_string(index) + ", (int2)0).x";
  }
  const Kernel add =
      kernel("kernel void k(" + parameters + "global float* out) { *out = " + sum + "; }");
  const auto out = filled<float>(1);
  for (cl_uint index = 0; index < count; ++index)
    set_argument(add, index, image);
  set_argument(add, count, out);
  launch(add, {1});
  EXPECT_EQ(read(out)[0], count);
}

// The checked mode takes each form in turn, and each leaves some groups of this range over.
TEST_F(Kernels, GiveTheSameInEachForm) {
  const size_t width = 16 * 203, height = 16 * 19;
  std::minstd_rand random(5);
  const auto in = buffer(table<cl_uint>(width * height, [&](size_t) { return random(); }));
  for (const std::string body :
       {"if (x < 3001 && y > 2) out[i] = in[i] + in[i - w];",
        "if (in[i] & 1) out[i] = in[i] >> 1; else if (x & 2) out[i] = 5;",
        "uint a[4] = {1, 2, 3, 4}; a[in[i] & 3] = x; out[i] = a[y & 3];",
        "own[l] = in[i]; given[l] = in[y * w + l]; barrier(CLK_LOCAL_MEM_FENCE);"
        "out[i] = own[255 - l] ^ given[l ^ 1];",
        "own[l] = 0; if (get_group_id(0) % 3 == get_group_id(1) % 2) own[l] = l;"
        "barrier(CLK_LOCAL_MEM_FENCE); out[i] = own[l ^ 7] + in[i];",
        "uint sum = 0; for (int t = 0; t < w / 400; ++t) {"
        "own[l] = in[y * w + t * 16 + l % 16]; given[l] = in[(t * 16 + l / 16) * w + x];"
        "barrier(CLK_LOCAL_MEM_FENCE);"
        "for (int j = 0; j < 16; ++j) sum += own[l / 16 * 16 + j] * given[j * 16 + l % 16];"
        "barrier(CLK_LOCAL_MEM_FENCE); } out[i] = sum;",
        "if (x < 3000) atomic_add(&out[in[i] % 1000], y);"}) {
    const std::string text =
        "kernel void k(global uint* out, global const uint* in, local uint* given, int w) {"
        "local uint own[256];"
        "int x = get_global_id(0), y = get_global_id(1), i = y * w + x;"
        "int l = get_local_id(1) * 16 + get_local_id(0);" +
        body + "}";
    const auto result = [&](const Kernel& code) {
      const auto out = filled<cl_uint>(in.count);
      run(code, {width, height}, {16, 16}, out, in, Local{1024}, int(width));
      return read(out);
    };
    const std::vector<cl_uint> plain = result(kernel(text, "-cl-weft-no-vectorise"));
    const Kernel checked = kernel(text, "-cl-weft-verify-facts");
    for (uint32_t launch = 0; launch <= most_forms; ++launch)
      EXPECT_TRUE(result(checked) == plain) << body << " in launch " << launch;
  }
}

TEST_F(Kernels, GiveTheCpusBitsWhenReproducible) {
  constexpr size_t count = 1 << 16;
  std::mt19937 random(6);
  // A quarter of the inputs have any exponent, denormals included.
  const auto inputs = table<float>(2 * count, [&](size_t at) {
    return std::ldexp(std::uniform_real_distribution<float>(-1, 1)(random),
                      at / 2 % 4 ? 3 : int(random() % 270) - 145);
  });
  for (const std::string type : {"float", "double"}) {
    std::string text = "typedef " + type;
    text += " real; kernel void k(global real* out, global float* in) {"
            "real x = in[2 * get_global_id(0)], y = in[2 * get_global_id(0) + 1], r;";
    const std::vector<std::string> expressions{"x * y + x",
                                               "x / y",
                                               "sqrt(x)",
                                               "rsqrt(x)",
                                               "exp(x)",
                                               "exp2(x)",
                                               "exp10(x)",
                                               "expm1(x)",
                                               "log(x)",
                                               "log2(x)",
                                               "log10(x)",
                                               "log1p(x)",
                                               "sin(x)",
                                               "cos(x)",
                                               "tan(x)",
                                               "asin(x)",
                                               "acos(x)",
                                               "atan(x)",
                                               "atan2(x, y)",
                                               "pow(x, y)",
                                               "cbrt(x)",
                                               "hypot(x, y)",
                                               "sinh(x)",
                                               "tanh(x)",
                                               "erf(x)",
                                               "tgamma(x)",
                                               "lgamma(x)",
                                               "fmod(x, y)",
                                               "mad(x, y, y)",
                                               "mix(x, y, x)",
                                               "native_sin((float)x)",
                                               "native_exp((float)x)",
                                               "native_divide((float)x, (float)y)",
                                               "length((float2)(x, y))",
                                               "convert_int_sat(x)"};
    for (size_t index = 0; index < expressions.size(); ++index)
      text += "r = " + expressions[index] + "; out[" + std::to_string(index * count) +
              " + get_global_id(0)] = isnan(r) ? 0.5f : r;";
    const size_t words = count * (type == "float" ? 1 : 2);
    const auto result = [&](const Session& on) {
      const auto out = on.filled<cl_uint>(words * expressions.size());
      on.run(on.kernel(text + "}", "-cl-weft-reproducible"), {count}, {}, out, on.buffer(inputs));
      return on.read(out);
    };
    const auto here = result(*this), there = result(Session(first_device(CL_DEVICE_TYPE_CPU)));
    for (size_t index = 0; index < expressions.size(); ++index)
      EXPECT_TRUE(
          std::equal(&here[index * words], &here[index * words] + words, &there[index * words]))
          << type << " " << expressions[index];
  }
}

} // namespace
} // namespace weft::test

// Whole SPIR-V modules: Clang's, faulty ones, and what they say about their kernels.
#include "spirv_fixture.hpp"

#include <random>

namespace {

using namespace weft::test;

const Assembly specialisable{"%r = OpIAdd %uint %x %n", "%n = OpSpecConstant %uint 5",
                             "OpDecorate %n SpecId 9"};

TEST_F(Spirv, RunsWithDefaultAndSpecialisedConstants) {
  EXPECT_EQ(result_of(specialisable), 8);
  const Program program = load(assemble(specialisable));
  const cl_uint value = 100;
  check(clSetProgramSpecializationConstant(program, 9, sizeof value, &value));
  EXPECT_EQ(result_of(program), 103);
}

TEST_F(Spirv, AFunctionMayBeSeveralKernels) {
  const Assembly parts{"%r = OpIAdd %uint %x %1", "", R"(OpEntryPoint Kernel %k "other")"};
  EXPECT_EQ(result_of(load(assemble(parts)), "k"), 4);
  EXPECT_EQ(result_of(load(assemble(parts)), "other"), 4);
}

TEST_F(Spirv, WhatClangWritesRuns) {
  const char* source = R"(
    typedef struct { char tag; float4 v; } Item;
    constant int table[] = {5, 7, 11, 13};
    float sum(Item item) { return item.tag + item.v.x + item.v.w; }
    kernel void k(global int* out, global int* zeros, local int* shared) {
      size_t i = get_global_id(0);
      zeros[i] = 0;
      Item item = {1, (float4)(sqrt((float)(i * i)))};
      shared[get_local_id(0)] = rint(sum(item)) + table[i % 4];
      barrier(CLK_LOCAL_MEM_FENCE);
      atomic_add(out + i / 2, shared[3 - get_local_id(0)]);
    })";
  for (const auto& [level, debug] : {std::pair{"-O0", false}, {"-O2", false}, {"-O1", true}}) {
    const auto out = filled<int>(2), zeros = filled<int>(4, 9);
    run(kernel_of(load(compile(source, level, debug))), {4}, {4}, out, zeros, Local{16});
    EXPECT_EQ(read(out), (std::vector{20 + 16, 10 + 6})) << level;
    EXPECT_EQ(read(zeros), std::vector<int>(4)) << level;
  }
}

TEST_F(Spirv, ClangsInvalidInstructionsMeanWhatTheSourceSaid) {
  const Words module = compile(R"(
    kernel void k(global int* out, global atomic_float* number) {
      local int copy[4];
      event_t done = async_work_group_copy(copy, out, 4, 0);
      wait_group_events(1, &done);
      const int4 v = vload4(0, copy);
      float expected = 2;
      out[0] = any(v) + 2 * all(v) + 4 * any(v.x) + 8 * all(v.y);
      out[1] = convert_uint(v.z);
      out[2] = atomic_compare_exchange_strong(number, &expected, 5);
    })",
                               "-O2");
  const auto out = buffer<int>({1, -2, 3, 4});
  const auto number = buffer<float>({2});
  run(kernel_of(load(module)), {1}, {1}, out, number);
  EXPECT_EQ(read(out), (std::vector{9, 3, 1, 4}));
  EXPECT_EQ(read(number)[0], 5);
}

TEST_F(Spirv, ImagesOfUnsignedIntegersKeepTheirLargeValues) {
  // Before SPIR-V 1.4, nothing in a module says whether a texel is signed.
  const Words module = compile(R"(
    kernel void k(read_only image2d_t from, write_only image2d_t to) {
      const sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
      write_imageui(to, (int2)0, read_imageui(from, nearest, (int2)0) + (uint4)(1, 100, 0, 1u << 31));
    })",
                               "-O2");
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc shape{
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
  std::array<uint8_t, 4> pixel{200, 200, 7, 0};
  const auto image = [&] {
    return Memory(
        clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixel.data(), Checked()));
  };
  const Memory from = image(), to = image();
  run(kernel_of(load(module)), {1}, {}, from, to);
  const size_t origin[3]{}, region[]{1, 1, 1};
  check(clEnqueueReadImage(queue, to, CL_TRUE, origin, region, 0, 0, pixel.data(), 0, nullptr,
                           nullptr));
  EXPECT_EQ(pixel, (std::array<uint8_t, 4>{201, 255, 7, 255}));
}

TEST_F(Spirv, AFaultyModuleIsToldItsFault) {
  Words words = assemble(specialisable);
  words[words.size() - 3] = words[3]++; // The value that is stored
  const Program program = load(words);
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(build_log(program).find("has not been defined"), std::string::npos)
      << build_log(program);
}

TEST_F(Spirv, DamagedModulesBuildOrFailWithAMessage) {
  const Words original = assemble(specialisable);
  std::mt19937 random(1);
  int failures = 0;
  for (int round = 0; round < 60; ++round) {
    Words words = original;
    uint32_t& word = words[words.size() - 1 - random() % 150];
    word = (word & 0xffff0000) | random() % 64;
    cl_int code = CL_SUCCESS;
    const Program program(clCreateProgramWithIL(context, words.data(), 4 * words.size(), &code));
    if (code != CL_SUCCESS ||
        clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS)
      continue;
    ++failures;
    EXPECT_NE(build_log(program).find("SPIR-V"), std::string::npos) << build_log(program);
  }
  EXPECT_GT(failures, 10);
  take_messages();
}

} // namespace

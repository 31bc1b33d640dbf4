// Kernels that require a size or a number of sub-groups.
#include "spirv_fixture.hpp"

#include <fmt/format.h>

namespace {

using namespace weft::test;

class SubGroupSizes : public Spirv {
protected:
  /// Each work-item stores how many its sub-group has.
  Program counter(const std::string& modes) {
    return load(assemble({"%r = OpGroupIAdd %uint %sub_group Reduce %1", "", modes}));
  }

  uint32_t counted(cl_kernel kernel, const Sizes& global, const Sizes& local) {
    const auto out = filled<uint32_t>(1);
    run(kernel, global, local, out);
    return read(out)[0];
  }

  size_t query(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input = 64) {
    return info<size_t>(clGetKernelSubGroupInfo, kernel, device, name, sizeof input, &input);
  }

  void expect_refusal(cl_program program, const std::string& message) {
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
    EXPECT_NE(build_log(program).find(message), std::string::npos) << build_log(program);
  }
};

TEST_F(SubGroupSizes, TheModeAndTheAttributeAreObeyed) {
  for (const size_t size : {1, 2, 4, 8, 16, 32}) {
    const Kernel kernels[] = {
        kernel_of(counter(fmt::format("OpExecutionMode %k SubgroupSize {}", size))),
        kernel(fmt::format("__attribute__((intel_reqd_sub_group_size({})))"
                           "kernel void k(global uint* out) {{ *out = sub_group_reduce_add(1); }}",
                           size))};
    for (const Kernel& required : kernels) {
      EXPECT_EQ(counted(required, {64}, {64}), size);
      EXPECT_EQ(query(required, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), size);
      EXPECT_EQ(query(required, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), 64 / size);
      EXPECT_EQ(query(required, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), 3 * size);
    }
  }
}

TEST_F(SubGroupSizes, ALocalSizeAndANumberDecideTheSize) {
  const Kernel required = kernel_of(counter("OpExecutionMode %k LocalSize 6 2 1\n"
                                            "OpExecutionModeId %k SubgroupsPerWorkgroupId %3"));
  EXPECT_EQ(query(required, CL_KERNEL_COMPILE_NUM_SUB_GROUPS), 3);
  EXPECT_EQ(counted(required, {6, 2}, {}), 4);
}

TEST_F(SubGroupSizes, ANumberAloneDecidesTheLocalSize) {
  const Kernel required = kernel_of(counter("OpExecutionMode %k SubgroupSize 4\n"
                                            "OpExecutionMode %k SubgroupsPerWorkgroup 3"));
  EXPECT_EQ(query(required, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3), 12);
  EXPECT_EQ(query(required, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 2), 0);
  const auto out = filled<uint32_t>(1);
  run(required, {24}, {}, out);
  EXPECT_EQ(read(out)[0], 4);
  const size_t global = 24, local = 8;
  EXPECT_EQ(
      clEnqueueNDRangeKernel(queue, required, 1, nullptr, &global, &local, 0, nullptr, nullptr),
      CL_INVALID_WORK_GROUP_SIZE);
}

TEST_F(SubGroupSizes, WhatCannotBeHadIsABuildError) {
  expect_refusal(counter("OpExecutionMode %k SubgroupSize 12"), "a sub-group size of 12");
  expect_refusal(source("__attribute__((intel_reqd_sub_group_size(64))) kernel void k() {}"),
                 "the sizes are 1, 2, 4, 8, 16 and 32");
  expect_refusal(counter("OpExecutionMode %k LocalSize 8 1 1\n"
                         "OpExecutionMode %k SubgroupsPerWorkgroup 3"),
                 "3 sub-groups, which no work-group of 8 work-items has");
}

} // namespace

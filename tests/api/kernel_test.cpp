#include "helpers.hpp"

namespace weft::test {
namespace {

using Programs = Fixture;

constexpr const char* answer = "kernel void k(global int* out) { *out = 42; }";

int answer_of(const Session& session, cl_program program) {
  const auto out = session.filled<int>(1);
  session.run(Kernel(clCreateKernel(program, "k", Checked())), {1}, {}, out);
  return session.read(out)[0];
}

TEST_F(Programs, ASourceErrorHasALogWithItsPlace) {
  const Program program = source("kernel void k() {\n  nonsense;\n}");
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_NE(build_log(program).find(":2:3:"), std::string::npos);
  EXPECT_EQ(creation_code(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST_F(Programs, StringsMayHaveTerminatorsAndByteOrderMarks) {
  const char* parts[] = {"\xEF\xBB\xBF#define N 42\n",
                         "\xEF\xBB\xBFkernel void k(global int* p) { *p = N; }"};
  const size_t lengths[] = {std::string_view(parts[0]).size() + 1, 0};
  const Program program(clCreateProgramWithSource(context, 2, parts, lengths, Checked()));
  check(clBuildProgram(program, 0, nullptr, "-Werror", nullptr, nullptr));
  EXPECT_EQ(answer_of(*this, program), 42);
}

TEST_F(Programs, ABinaryLoadsUnlessItIsTruncated) {
  const Program original = build(answer);
  auto size = info<size_t>(clGetProgramInfo, original, CL_PROGRAM_BINARY_SIZES);
  std::vector<unsigned char> bytes(size);
  const unsigned char* start = bytes.data();
  check(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof start, static_cast<void*>(&start),
                         nullptr));
  const Program copy(
      clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, Checked()));
  check(clBuildProgram(copy, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(answer_of(*this, copy), 42);

  --size;
  cl_int status = CL_SUCCESS;
  EXPECT_EQ(creation_code(clCreateProgramWithBinary, context, 1, &device, &size, &start, &status),
            CL_INVALID_BINARY);
  EXPECT_EQ(status, CL_INVALID_BINARY);
}

TEST_F(Programs, SeparateObjectsLinkAndAFailedLinkHasALog) {
  const Program header = source("int twice(int);");
  const Program caller =
      source("#include \"twice.h\"\nkernel void k(global int* p) { *p = twice(21); }");
  const Program callee = source("int twice(int x) { return 2 * x; }");
  const cl_program headers[] = {header}, objects[] = {caller, callee};
  const char* name = "twice.h";
  for (cl_program object : objects)
    check(clCompileProgram(object, 0, nullptr, "", 1, headers, &name, nullptr, nullptr));
  EXPECT_EQ(answer_of(*this, Program(clLinkProgram(context, 0, nullptr, "", 2, objects, nullptr,
                                                   nullptr, Checked()))),
            42);

  cl_int code = CL_SUCCESS;
  const Program broken(clLinkProgram(context, 0, nullptr, "", 1, objects, nullptr, nullptr, &code));
  EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_NE(build_log(broken).find("twice"), std::string::npos);
}

TEST_F(Programs, ARebuildWaitsForKernelsButNotForLaunches) {
  const Program program = build("kernel void k(global int* out) { *out = N; }", "-DN=1");
  const auto out = filled<int>(1);
  const Event gate(clCreateUserEvent(context, Checked()));
  {
    const Kernel old(clCreateKernel(program, "k", Checked()));
    set_arguments(old, out);
    enqueue_after({gate}, clEnqueueTask, queue, old);
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, "-DN=2", nullptr, nullptr), CL_INVALID_OPERATION);
  }
  check(clBuildProgram(program, 0, nullptr, "-DN=2", nullptr, nullptr));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(read(out)[0], 1);
  EXPECT_EQ(answer_of(*this, program), 2);
}

TEST_F(Programs, VariablesAreSharedByVariantsButNotByPrograms) {
  const char* const text = R"(global int counts[2] = {0, 40}; global int* global count = counts + 1;
    kernel void k(global int* out) { *out = ++*count; })";
  const Program program = build(text, "-cl-std=CL3.0");
  EXPECT_EQ(answer_of(*this, program), 41);
  const auto out = filled<int>(1);
  const Kernel shifted(clCreateKernel(program, "k", Checked()));
  set_arguments(shifted, out);
  launch(shifted, {1}, {1}, {5});
  EXPECT_EQ(read(out)[0], 42);
  EXPECT_EQ(answer_of(*this, build(text, "-cl-std=CL3.0")), 41);
}

using Kernels = Fixture;

TEST_F(Kernels, BadArgumentsAreNamed) {
  const Kernel k = kernel("kernel void k(global int* data, float3 scale, local int* scratch) {}");
  const cl_float3 scale{};
  const cl_command_queue wrong_kind = queue;
  EXPECT_EQ(clSetKernelArg(k, 3, 4, &scale), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(k, 0, sizeof(cl_mem), static_cast<const void*>(&wrong_kind)),
            CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(k, 2, 4, &scale), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(k, 1, 12, &scale), CL_INVALID_ARG_SIZE);
  EXPECT_TRUE(reported("(float3 scale) of kernel 'k': arg_size is 12, not 16"));
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);

  set_arguments(k, filled<int>(1), scale, Local{4});
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
  EXPECT_TRUE(reported("has been released"));
  set_arguments(k, cl_mem{}, scale, Local{SIZE_MAX});
  EXPECT_EQ(clEnqueueTask(queue, k, 0, nullptr, nullptr), CL_OUT_OF_RESOURCES);
}

TEST_F(Kernels, BadRangesGetTheirCodes) {
  const auto code = [&](const Kernel& k, Sizes global, Sizes local, Sizes offset = {0, 0}) {
    return clEnqueueNDRangeKernel(queue, k, global.size(), offset.data(), global.data(),
                                  local.data(), 0, nullptr, nullptr);
  };
  const Kernel any = kernel("kernel void k() {}");
  EXPECT_EQ(code(any, {}, {}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(code(any, {10}, {3}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(code(any, {10}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(code(any, {512, 512}, {512, 512}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(code(any, {2}, {1}, {SIZE_MAX}), CL_INVALID_GLOBAL_OFFSET);
  const Kernel fixed = kernel("__attribute__((reqd_work_group_size(2, 1, 1))) kernel void k() {}");
  EXPECT_EQ(code(fixed, {8}, {4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(code(fixed, {8}, {2}), CL_SUCCESS);
}

TEST_F(Kernels, EveryLocalSizeIsRightWhicheverVariantRunsIt) {
  const Kernel k = kernel(R"(kernel void k(global int* out, local int* a, local int* b) {
    int id = get_local_id(0), size = get_local_size(0);
    a[id] = size;
    b[id] = 100 * id;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = a[size - 1 - id] + b[size - 1 - id];
  })",
                          "-cl-std=CL3.0");
  const auto out = filled<int>(60);
  for (size_t local = 1; local <= 20; ++local) {
    run(k, {60}, {local}, out, Local{4 * local}, Local{4 * local});
    ASSERT_EQ(read(out), table<int>(60,
                                    [&](size_t id) {
                                      const size_t size = std::min(local, 60 - id / local * local);
                                      return size + 100 * (size - 1 - id % local);
                                    }))
        << local;
  }
}

TEST_F(Kernels, ArgumentsThatOverlapAreNotTakenForDistinct) {
  const Kernel k =
      kernel("kernel void k(global int* a, global int* b) { a[32] = 1; *b = 2; *a = a[32]; }");
  const auto data = filled<int>(64);
  run(k, {1}, {}, data, filled<int>(1));
  EXPECT_EQ(read(data)[0], 1);
  run(k, {1}, {}, data, sub_buffer(data, 128, 4));
  EXPECT_EQ(read(data)[0], 2);
}

TEST_F(Kernels, SubGroupQueriesAgreeWithTheKernel) {
  const Kernel k = kernel(R"(kernel void k(global ulong* out) {
    out[0] = get_max_sub_group_size();
    out[1] = get_num_sub_groups();
  })",
                          "-cl-std=CL3.0");
  const auto out = filled<size_t>(2);
  for (const Sizes& local : {Sizes{3, 1}, Sizes{7, 11}, Sizes{64, 2}}) {
    const auto query = [&](cl_kernel_sub_group_info name) {
      return info<size_t>(clGetKernelSubGroupInfo, k, device, name, 2 * sizeof(size_t),
                          local.data());
    };
    run(k, local, local, out);
    EXPECT_EQ(read(out), (Sizes{query(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE),
                                query(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE)}));
  }
}

TEST_F(Kernels, PrintfIsOutWhenTheLaunchHasEnded) {
  const Kernel k =
      kernel(R"(kernel void k(int n) { printf("%s %d %.1v2hlf\n", "n", n, (float2)(1, 2)); })");
  testing::internal::CaptureStdout();
  run(k, {1}, {}, 1);
  run(k, {1}, {}, 2);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "n 1 1.0,2.0\nn 2 1.0,2.0\n");
}

} // namespace
} // namespace weft::test

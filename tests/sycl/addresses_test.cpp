// cl_ext_buffer_device_address and cl_intel_global_variable_access.
#include "devices.hpp"

// Debian's headers predate both.
#ifndef CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT 0x5001
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002
#endif

namespace weft::test {
namespace {

using Addresses = OnEachDevice;
ON_EACH_DEVICE(Addresses);

cl_int set_address(cl_kernel kernel, cl_uint index, cl_ulong address) {
  return extension<decltype(set_address)>("clSetKernelArgDevicePointerEXT")(kernel, index, address);
}

using VariableCopy = cl_int(cl_command_queue, cl_program, const char*, cl_bool, size_t, size_t,
                            const void*, cl_uint, const cl_event*, cl_event*);

Buffer<int> addressed(const Session& session, std::vector<int> values) {
  const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
  return {
      Memory(clCreateBufferWithProperties(session.context, properties, CL_MEM_COPY_HOST_PTR,
                                          values.size() * sizeof(int), values.data(), Checked())),
      values.size()};
}

std::vector<cl_ulong> addresses_of(cl_mem buffer) {
  return info<std::vector<cl_ulong>>(clGetMemObjectInfo, buffer, CL_MEM_DEVICE_ADDRESS_EXT);
}

TEST(AddressesAmongDevices, EachHasItsOwnAndTheContentFollows) {
  const std::vector<Session> sessions = sessions_in_one_context();
  const Buffer<int> direct = addressed(sessions[0], {1, 2}), indirect = addressed(sessions[0], {3});
  ASSERT_EQ(addresses_of(direct).size(), sessions.size());
  for (size_t index = 0; index < sessions.size(); ++index) {
    const Kernel step = sessions[index].kernel(
        "kernel void k(ulong q, global int* p) { *p *= 10; *(global int*)q += *p; }");
    const cl_ulong hidden = addresses_of(indirect)[index];
    check(set_address(step, 1, addresses_of(direct)[index] + sizeof(int)));
    check(clSetKernelExecInfo(step, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof hidden, &hidden));
    sessions[index].run(step, {1}, {}, hidden);
  }
  EXPECT_EQ(sessions[0].read(direct), (std::vector{1, 2000}));
  EXPECT_EQ(sessions[1].read(indirect), std::vector{2223});
}

TEST_P(Addresses, OnlyBuffersThatAskHaveOne) {
  const Buffer<int> whole = addressed(*this, std::vector<int>(64));
  const cl_buffer_region region{128, 4};
  const Memory part(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, Checked()));
  EXPECT_EQ(addresses_of(part)[0], addresses_of(whole)[0] + 128);
  size_t size = 0;
  EXPECT_EQ(clGetMemObjectInfo(filled<int>(1), CL_MEM_DEVICE_ADDRESS_EXT, 0, nullptr, &size),
            CL_INVALID_OPERATION);

  const Kernel idle = kernel("kernel void k(global int* p, constant int* q) {}");
  EXPECT_EQ(set_address(idle, 1, 0), CL_INVALID_ARG_INDEX);
  check(set_address(idle, 0, addresses_of(addressed(*this, {1}))[0]));
  set_argument(idle, 1, whole);
  EXPECT_NO_THROW(launch(idle, {1})) << "a pointer may dangle if it is not followed";
}

TEST_P(Addresses, TheHostReadsAndWritesGlobalVariables) {
  const Program program = build(R"(
    global int first = 5, table[3] = {1, 2, 3};
    static global int hidden;
    kernel void k() { table[0] += first * table[2] + hidden++; })",
                                "-cl-std=CL3.0");
  std::array<int, 3> values{};
  const auto get = [&](cl_program from, const char* name, size_t size, size_t offset) {
    return extension<VariableCopy>("clEnqueueReadGlobalVariableINTEL")(
        queue, from, name, CL_TRUE, size, offset, values.data(), 0, nullptr, nullptr);
  };
  const int hundred = 100;
  check(extension<VariableCopy>("clEnqueueWriteGlobalVariableINTEL")(
      queue, program, "table", CL_FALSE, 4, 8, &hundred, 0, nullptr, nullptr));
  launch(Kernel(clCreateKernel(program, "k", Checked())), {1});
  check(get(program, "table", sizeof values, 0));
  EXPECT_EQ(values, (std::array{501, 2, 100}));

  EXPECT_EQ(get(program, "table", 8, 8), CL_INVALID_VALUE);
  EXPECT_EQ(get(program, "table", 8, SIZE_MAX), CL_INVALID_VALUE);
  EXPECT_EQ(get(program, nullptr, 4, 0), CL_INVALID_VALUE);
  EXPECT_EQ(get(program, "hidden", 4, 0), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(get(source("global int first;"), "first", 4, 0), CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_EQ(get(Session(device).source("int n;"), "first", 4, 0), CL_INVALID_CONTEXT);
}

} // namespace
} // namespace weft::test

// cl_intel_unified_shared_memory.
#include "devices.hpp"

#include <dlfcn.h>

#include <future>
#include <numeric>

namespace weft::test {
namespace {

using Usm = OnEachDevice;
ON_EACH_DEVICE(Usm);

constexpr cl_unified_shared_memory_type_intel types[] = {
    CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL};
constexpr const char* add_id =
    "kernel void k(global int* p) { p[get_global_id(0)] += get_global_id(0); }";

std::vector<int> fetch(cl_command_queue queue, const int* from, size_t count) {
  std::vector<int> values(count);
  check(copy(queue, values.data(), from, count * sizeof(int)));
  return values;
}

cl_int fill(cl_command_queue queue, void* to, int value, size_t size, size_t pattern_size = 4) {
  return EXT(clEnqueueMemFillINTEL)(queue, to, &value, pattern_size, size, 0, nullptr, nullptr);
}

template <class T>
T ask(cl_context context, const void* pointer, cl_mem_info_intel name) {
  return info<T>(EXT(clGetMemAllocInfoINTEL), context, pointer, name);
}

cl_int status_of(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

TEST_P(Usm, EachKindIsFilledComputedOnAndCopied) {
  const Kernel add = kernel(add_id);
  for (const auto from_type : types)
    for (const auto to_type : types) {
      int *const from = allocate(*this, from_type, 8), *const to = allocate(*this, to_type, 6);
      check(fill(queue, from, 10, 8 * sizeof(int)));
      check(EXT(clEnqueueMemsetINTEL)(queue, from + 1, 0x101, 2, 0, nullptr, nullptr));
      set_pointer(add, 0, from + 2);
      launch(add, {4});
      check(copy(queue, to, from + 1, 6 * sizeof(int)));
      const std::vector expected{0x101, 10, 11, 12, 13, 10};
      EXPECT_EQ(fetch(queue, to, 6), expected);
      if (to_type != CL_MEM_TYPE_DEVICE_INTEL)
        EXPECT_EQ(std::vector(to, to + 6), expected);
      check(EXT(clMemFreeINTEL)(context, from));
      check(EXT(clMemBlockingFreeINTEL)(context, to));
    }
}

TEST_P(Usm, AnyPointerIntoAnAllocationDescribesIt) {
  for (const auto type : types) {
    char* const start = allocate<char>(*this, type, 100);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(start) % sizeof(cl_long16), 0);
    EXPECT_EQ(ask<cl_uint>(context, start + 99, CL_MEM_ALLOC_TYPE_INTEL), type);
    EXPECT_EQ(ask<void*>(context, start + 99, CL_MEM_ALLOC_BASE_PTR_INTEL), start);
    EXPECT_EQ(ask<size_t>(context, start + 1, CL_MEM_ALLOC_SIZE_INTEL), 100);
    EXPECT_EQ(ask<cl_device_id>(context, start, CL_MEM_ALLOC_DEVICE_INTEL),
              type == CL_MEM_TYPE_HOST_INTEL ? nullptr : device);
    EXPECT_EQ(ask<cl_uint>(context, start + 100, CL_MEM_ALLOC_TYPE_INTEL),
              CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_EQ(ask<cl_uint>(make_context({device}), start, CL_MEM_ALLOC_TYPE_INTEL),
              CL_MEM_TYPE_UNKNOWN_INTEL);
    check(EXT(clMemFreeINTEL)(context, start));
    EXPECT_EQ(ask<void*>(context, start, CL_MEM_ALLOC_BASE_PTR_INTEL), nullptr);
  }
  const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                            CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL, 0};
  for (const cl_device_id named : {device, cl_device_id{}}) {
    void* const shared = EXT(clSharedMemAllocINTEL)(context, named, placed, 8, 8, Checked());
    EXPECT_EQ(ask<cl_bitfield>(context, shared, CL_MEM_ALLOC_FLAGS_INTEL), placed[1]);
    EXPECT_EQ(ask<cl_device_id>(context, shared, CL_MEM_ALLOC_DEVICE_INTEL), named);
  }
  void* const svm = clSVMAlloc(context, 0, 8, 0);
  EXPECT_EQ(ask<size_t>(context, svm, CL_MEM_ALLOC_SIZE_INTEL), 0);
  EXPECT_EQ(EXT(clMemFreeINTEL)(context, svm), CL_INVALID_VALUE);
}

TEST_P(Usm, BadAllocationsGetTheirCodes) {
  using Properties = std::vector<cl_mem_properties_intel>;
  const auto code_of = [&](auto function, cl_device_id named, Properties properties, size_t size,
                           cl_uint alignment) {
    cl_int code = CL_SUCCESS;
    properties.push_back(0);
    EXPECT_EQ(function(context, named, properties.data(), size, alignment, &code), nullptr);
    return code;
  };
  const auto largest = info<cl_ulong>(clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  constexpr cl_bitfield flags = CL_MEM_ALLOC_FLAGS_INTEL,
                        on_host = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  for (const auto function : {EXT(clDeviceMemAllocINTEL), EXT(clSharedMemAllocINTEL)}) {
    EXPECT_EQ(code_of(function, device, {}, 0, 0), CL_INVALID_BUFFER_SIZE);
    EXPECT_EQ(code_of(function, device, {}, largest + 1, 0), CL_INVALID_BUFFER_SIZE);
    EXPECT_EQ(code_of(function, device, {}, 8, 3), CL_INVALID_VALUE);
    EXPECT_EQ(code_of(function, device, {}, 8, 256), CL_INVALID_VALUE);
    EXPECT_EQ(code_of(function, device, {1, 0}, 8, 0), CL_INVALID_PROPERTY);
    EXPECT_EQ(code_of(function, device, {flags, 8}, 8, 0), CL_INVALID_PROPERTY);
    EXPECT_EQ(code_of(function, device, {flags, 0, flags, 0}, 8, 0), CL_INVALID_PROPERTY);
    EXPECT_EQ(code_of(function, device,
                      {flags, on_host | CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL}, 8, 0),
              CL_INVALID_PROPERTY);
    EXPECT_EQ(code_of(function, device_named(GetParam() == "cpu" ? "discrete" : "cpu"), {}, 8, 0),
              CL_INVALID_DEVICE);
  }
  EXPECT_EQ(code_of(EXT(clDeviceMemAllocINTEL), device, {flags, on_host}, 8, 0),
            CL_INVALID_PROPERTY);
  EXPECT_EQ(code_of(EXT(clDeviceMemAllocINTEL), nullptr, {}, 8, 0), CL_INVALID_DEVICE);
}

TEST_P(Usm, WrongPointersGetTheirCodes) {
  char* const p = allocate<char>(*this, CL_MEM_TYPE_DEVICE_INTEL, 64);
  std::array<char, 128> host{};
  EXPECT_EQ(copy(queue, nullptr, p, 4), CL_INVALID_VALUE);
  EXPECT_EQ(copy(queue, host.data(), p + 1, 64), CL_INVALID_VALUE);
  EXPECT_EQ(copy(queue, p, host.data(), SIZE_MAX), CL_INVALID_VALUE);
  EXPECT_EQ(copy(queue, p, p + 4, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy(queue, p, p, 0), CL_SUCCESS);
  EXPECT_EQ(fill(queue, p + 2, 0, 4), CL_INVALID_VALUE);
  EXPECT_EQ(fill(queue, p, 0, 6), CL_INVALID_VALUE);
  EXPECT_EQ(fill(queue, p, 0, 6, 3), CL_INVALID_VALUE);
  EXPECT_EQ(fill(queue, p, 0, 68), CL_INVALID_VALUE);
  const bool reaches_all = info<cl_bitfield>(clGetDeviceInfo, device,
                                             CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL) != 0;
  EXPECT_EQ(reaches_all, GetParam() == "cpu");
  EXPECT_EQ(fill(queue, host.data(), 0, 4, 1), reaches_all ? CL_SUCCESS : CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, p, host.data(), 4, 0, nullptr, nullptr),
            reaches_all ? CL_SUCCESS : CL_INVALID_VALUE);
  check(clFinish(queue));
  EXPECT_EQ(EXT(clSetKernelArgMemPointerINTEL)(kernel("kernel void k(long n) {}"), 0, p),
            CL_INVALID_ARG_VALUE);
  EXPECT_EQ(EXT(clMemFreeINTEL)(context, p + 1), CL_INVALID_VALUE);
  EXPECT_EQ(EXT(clMemFreeINTEL)(context, nullptr), CL_SUCCESS);
  EXPECT_EQ(EXT(clMemFreeINTEL)(context, p), CL_SUCCESS);
  EXPECT_EQ(EXT(clMemBlockingFreeINTEL)(context, p), CL_INVALID_VALUE);
}

TEST_P(Usm, HintsAreCommandsThatChangeNothing) {
  int* const p = allocate(*this, CL_MEM_TYPE_SHARED_INTEL, 1 << 16);
  p[7] = 7;
  const auto type_of = [](cl_event event) {
    return info<cl_uint>(clGetEventInfo, Event(event), CL_EVENT_COMMAND_TYPE);
  };
  cl_event event = nullptr;
  for (const cl_mem_migration_flags flags : {0, CL_MIGRATE_MEM_OBJECT_HOST}) {
    check(EXT(clEnqueueMigrateMemINTEL)(queue, p, 1 << 18, flags, 0, nullptr, &event));
    EXPECT_EQ(type_of(event), CL_COMMAND_MIGRATEMEM_INTEL);
  }
  check(EXT(clEnqueueMemAdviseINTEL)(queue, p, 4, 0, 0, nullptr, &event));
  EXPECT_EQ(type_of(event), CL_COMMAND_MEMADVISE_INTEL);
  EXPECT_EQ(fetch(queue, p + 7, 1)[0], 7);
  EXPECT_EQ(EXT(clEnqueueMigrateMemINTEL)(queue, p, 4, 64, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(EXT(clEnqueueMemAdviseINTEL)(queue, p, 4, 1, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_P(Usm, AKernelFollowsPointersThroughEveryKind) {
  struct Node {
    Node* next;
    cl_long value;
  } last{nullptr, 0};
  for (const auto type : types) {
    Node* const node = allocate<Node>(*this, type, 1);
    last.value = 10 * last.value + 1;
    check(copy(queue, node, &last, sizeof last));
    last.next = node;
  }
  const Kernel sum = kernel(R"(
    typedef struct Node { global struct Node* next; long value; } Node;
    kernel void k(global long* out, global Node* node) {
      for (; node; node = node->next) *out += node->value;
    })");
  const cl_bool yes = CL_TRUE;
  for (const cl_uint name : {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                             CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                             CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}) {
    check(clSetKernelExecInfo(sum, name, sizeof yes, &yes));
    EXPECT_EQ(clSetKernelExecInfo(sum, name, 1, &yes), CL_INVALID_VALUE);
  }
  set_pointer(sum, 1, last.next);
  const auto out = filled<cl_long>(1);
  run(sum, {1}, {}, out);
  EXPECT_EQ(read(out)[0], 111 + 11 + 1);
}

TEST_P(Usm, ABlockingFreeWaitsForItsUsersAlone) {
  enum class Way : uint8_t { argument, list, indirect, fill };
  for (const Way way : {Way::argument, Way::list, Way::indirect, Way::fill}) {
    int* const used = allocate(*this, CL_MEM_TYPE_DEVICE_INTEL, 4);
    int* const unused = allocate(*this, CL_MEM_TYPE_DEVICE_INTEL, 4);
    const Kernel user = kernel("kernel void k(global int* p) {}");
    set_pointer(user, 0, way == Way::argument ? used + 2 : nullptr);
    const cl_bool yes = CL_TRUE;
    if (way == Way::list)
      check(clSetKernelExecInfo(user, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof used,
                                static_cast<const void*>(&used)));
    if (way == Way::indirect)
      check(clSetKernelExecInfo(user, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof yes,
                                &yes));
    const Event gate(clCreateUserEvent(context, Checked()));
    const cl_event waited = gate;
    cl_event handle = nullptr;
    check(way == Way::fill ? EXT(clEnqueueMemsetINTEL)(queue, used, 0, 4, 1, &waited, &handle)
                           : clEnqueueTask(queue, user, 1, &waited, &handle));
    const Event use(handle);
    if (way != Way::indirect)
      check(EXT(clMemBlockingFreeINTEL)(context, unused));
    std::future<cl_int> status_after_free = std::async(std::launch::async, [&] {
      check(EXT(clMemBlockingFreeINTEL)(context, used));
      return status_of(use);
    });
    EXPECT_EQ(status_after_free.wait_for(std::chrono::milliseconds(20)),
              std::future_status::timeout);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_EQ(status_after_free.get(), CL_COMPLETE);
  }
}

TEST(UsmAmongDevices, AnyQueueCopiesBetweenAnyTwo) {
  const std::vector<Session> sessions = sessions_in_one_context();
  std::vector<int> values(1000);
  int first = 0;
  for (const Session& copier : sessions)
    for (const Session& source : sessions)
      for (const Session& target : sessions) {
        std::iota(values.begin(), values.end(), ++first);
        int* const from = allocate(source, CL_MEM_TYPE_DEVICE_INTEL, values.size());
        int* const to = allocate(target, CL_MEM_TYPE_DEVICE_INTEL, values.size());
        check(copy(source.queue, from, values.data(), 4000));
        check(copy(copier.queue, to, from, 4000));
        EXPECT_EQ(fetch(target.queue, to, values.size()), values);
        EXPECT_EQ(fetch(copier.queue, to, values.size()), values);
      }
  EXPECT_EQ(fill(sessions[0].queue, allocate(sessions[2], CL_MEM_TYPE_DEVICE_INTEL, 1), 0, 4),
            CL_INVALID_VALUE);
}

TEST(UsmAmongDevices, AllReachHostAndSharedAllocations) {
  const std::vector<Session> sessions = sessions_in_one_context();
  for (const Session& owner : sessions)
    for (const auto type : {CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_SHARED_INTEL}) {
      int* const p = allocate(owner, type, 3);
      std::fill_n(p, 3, 1);
      for (const Session& user : sessions) {
        const Kernel add = user.kernel(add_id);
        set_pointer(add, 0, p);
        user.launch(add, {3});
      }
      EXPECT_EQ(std::vector(p, p + 3), (std::vector{1, 4, 7}));
    }
}

template <class... Arguments>
void cuda(const char* name, Arguments... arguments) {
  void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), 0) << name;
}

TEST(UsmBesideCuda, ItsPointersWorkAsTheyAre) {
  const Session card(device_named("gpu"));
  void* context = nullptr;
  int *own = nullptr, *managed = nullptr;
  cuda("cuInit", 0);
  cuda("cuDevicePrimaryCtxRetain", &context, 0);
  cuda("cuCtxPushCurrent_v2", context);
  cuda("cuMemAlloc_v2", &own, size_t{16});
  cuda("cuMemAllocManaged", &managed, size_t{16}, 1);
  cuda("cuCtxPopCurrent_v2", &context);
  check(fill(card.queue, own, 5, 16));
  const Kernel add = card.kernel(add_id);
  set_pointer(add, 0, own);
  card.launch(add, {4});
  check(copy(card.queue, managed, own, 16));
  EXPECT_EQ(std::vector(managed, managed + 4), (std::vector{5, 6, 7, 8}));
  EXPECT_EQ(fetch(card.queue, own + 1, 3), (std::vector{6, 7, 8}));
  EXPECT_EQ(fill(card.queue, own, 0, 1 << 30), CL_INVALID_VALUE);
}

} // namespace
} // namespace weft::test

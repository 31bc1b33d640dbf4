// Mistakes with unified shared memory, one a test, for tests/cli to run in `weft check`.
#include "extensions.hpp"

namespace weft::test {
namespace {

class Mistake : public Fixture {
protected:
  /// As SYCL does, it passes one pointer as it is and another in a struct.
  void write_through(const int* argument, const int* member, int index) const {
    const Kernel writer = kernel(R"(typedef struct { ulong address; } Holder;
      kernel void k(Holder holder, int index, global int* argument) {
        if (argument) argument[index] = 1;
        if (holder.address) ((global int*)holder.address)[index] = 2;
      })");
    set_pointer(writer, 2, argument);
    run(writer, {1}, {}, member, index);
  }
};

TEST_F(Mistake, None) {
  for (const auto type :
       {CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL}) {
    int* const p = allocate(*this, type, 4);
    write_through(p + 3, p + 3, -3);
    int value = 0;
    check(copy(queue, &value, p, sizeof value));
    EXPECT_EQ(value, 2);
    check(EXT(clMemFreeINTEL)(context, p));
  }
}

TEST_F(Mistake, Overrun) {
  write_through(allocate(*this, CL_MEM_TYPE_SHARED_INTEL, 4),
                allocate(*this, CL_MEM_TYPE_DEVICE_INTEL, 3), 4);
}

// With that option, a card's launches take each form in turn. Only the last work-item overruns.
TEST_F(Mistake, EdgeOfAPlane) {
  const Kernel copier = kernel(R"(constant int table[2047] = {1, 2};
    kernel void k(global int* to, int width) {
      int i = (get_global_id(1) - 200) * width + get_global_id(0) - 100;
      to[i] = table[i];
    })",
                               "-cl-weft-verify-facts");
  constexpr size_t width = 64, height = 32;
  const Buffer<int> to = filled<int>(width * height);
  set_arguments(copier, to, int{width});
  for (int turn = 0; turn < 8; ++turn)
    launch(copier, {width, height}, {16, 4}, {100, 200});
}

TEST_F(Mistake, UseAfterFree) {
  int* const p = allocate(*this, CL_MEM_TYPE_DEVICE_INTEL, 4);
  check(EXT(clMemFreeINTEL)(context, p));
  allocate(*this, CL_MEM_TYPE_DEVICE_INTEL, 4);
  write_through(p, p, 1);
  int value = 0;
  EXPECT_EQ(copy(queue, &value, p, sizeof value), CL_INVALID_VALUE);
}

TEST_F(Mistake, OtherContext) {
  const Session other;
  write_through(allocate(other, CL_MEM_TYPE_SHARED_INTEL, 4), nullptr, 0);
}

TEST_F(Mistake, OtherDevice) {
  std::vector<cl_device_id> devices(2);
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr));
  Session other(devices[1]);
  other.context = context = make_context(devices);
  queue = make_queue();
  const int* const theirs = allocate(other, CL_MEM_TYPE_DEVICE_INTEL, 4);
  write_through(theirs, theirs, 0);
}

} // namespace
} // namespace weft::test

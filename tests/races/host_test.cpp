#include "checked.hpp"

#include <cstring>
#include <sys/mman.h>

namespace weft::test {
namespace {

constexpr size_t count = 50'000;
const char* const changed = "host-race: read clEnqueueWriteBuffer";

class Host : public Checker {
protected:
  Texts faults() const {
    check(clFinish(queue));
    return take_faults();
  }

  std::vector<int> source = std::vector<int>(count, 1);
  Buffer<int> data = filled<int>(count);
};

TEST_F(Host, ChangesASourceBeforeOrAfterTheWriteHasRun) {
  const Event gate = user_event();
  send(queue, data, source, {gate});
  ++source.back();
  complete(gate);
  EXPECT_EQ(faults(), Texts{changed});

  send(queue, data, source);
  pause();
  ++source[count / 2];
  EXPECT_EQ(faults(), Texts{changed});
}

TEST_F(Host, MayChangeItOnceItHasWaited) {
  wait(send(queue, data, source));
  ++source[0];
  send(queue, data, source);
  read(data);
  ++source[0];
  check(clEnqueueWriteBuffer(queue, data, CL_TRUE, 0, 4, source.data(), 0, nullptr, nullptr));
  ++source[0];
  EXPECT_EQ(faults(), Texts());

  const Event early = marker(queue);
  send(queue, data, source);
  wait(early);
  ++source[0];
  EXPECT_EQ(faults(), Texts{changed});
}

TEST_F(Host, CommandsMayWriteASourceInTheirTurn) {
  send(queue, data, source);
  fill(queue, data, 0, count);
  fetch(queue, data, source);
  EXPECT_EQ(faults(), Texts());

  const Event gate = user_event();
  fetch(queue, filled<int>(count, 3), source, {gate});
  send(queue, data, source);
  complete(gate);
  EXPECT_EQ(faults(), Texts());
  EXPECT_EQ(read(data), std::vector<int>(count, 3));
}

TEST_F(Host, KernelsMayWriteASharedSourceInTheirTurn) {
  int* const shared = allocate(*this, CL_MEM_TYPE_SHARED_INTEL, 1);
  const Kernel doubler = kernel("kernel void k(global int* a) { *a *= 2; }");
  set_pointer(doubler, 0, shared);
  *shared = 1;
  for (int turn = 0; turn < 8; ++turn) {
    check(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, 4, shared, 0, nullptr, nullptr));
    start(queue, doubler, 1);
  }
  EXPECT_EQ(faults(), Texts());

  check(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, 4, shared, 0, nullptr, nullptr));
  *shared = 0;
  EXPECT_EQ(faults(), Texts{changed});
  check(EXT(clMemFreeINTEL)(context, shared));
}

TEST_F(Host, MayChangeWhatLiesBetweenTheRows) {
  const size_t origin[] = {0, 0, 0}, region[] = {8, 100, 1};
  for (const size_t index : {502, 501}) {
    check(clEnqueueWriteBufferRect(queue, data, CL_FALSE, origin, origin, region, 0, 0, 40, 0,
                                   source.data(), 0, nullptr, nullptr));
    ++source[index];
    EXPECT_EQ(faults().size(), 502 - index);
  }
}

TEST_F(Host, AMappedSourceMayGoWithItsBuffer) {
  constexpr size_t large = 1 << 24;
  Memory staging(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, large, nullptr, Checked()));
  void* const mapped = clEnqueueMapBuffer(queue, staging, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, nullptr,
                                          nullptr, Checked());
  std::memset(mapped, 1, 64);
  check(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, 64, mapped, 0, nullptr, nullptr));
  check(clEnqueueUnmapMemObject(queue, staging, mapped, 0, nullptr, nullptr));
  staging = {};
  pause();
  EXPECT_EQ(faults(), Texts());
}

TEST_F(Host, FreesASource) {
  void* const page = mmap(nullptr, 64, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const Event failing = user_event();
  cl_event gate = failing;
  check(clEnqueueWriteBuffer(queue, data, CL_FALSE, 0, 64, page, 1, &gate, nullptr));
  mprotect(page, 64, PROT_NONE);
  check(clSetUserEventStatus(failing, -1)); // The write itself would crash.
  check(clFinish(queue));
  munmap(page, 64);
  const std::vector<Finding> found = take_findings();
  ASSERT_EQ(found.size(), 1);
  EXPECT_TRUE(found[0].message.starts_with("the host freed the 64 bytes")) << found[0].message;
}

} // namespace
} // namespace weft::test

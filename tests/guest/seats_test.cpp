// How the CPU's cores are shared: with kernels that wait for the host, and among sub-devices.
#include "fixture.hpp"
#include "new_process.hpp"

#include <atomic>
#include <thread>

namespace weft::test {
namespace {

/// A kernel of many groups that spins for as long as this lives.
class WaitingKernel {
public:
  explicit WaitingKernel(const Session& session) : session_(session) {
    alarm(60); // These tests fail by hanging.
    const Kernel kernel = session.kernel(R"(
      kernel void k(global atomic_int* flags) {
        atomic_store(flags + 1, 1);
        while (atomic_load(flags) == 0) {}
      })",
                                         "-cl-std=CL3.0");
    const size_t groups = 64, one = 1;
    check(clSetKernelArgSVMPointer(kernel, 0, flags_.data()));
    check(clEnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &groups, &one, 0, nullptr,
                                 nullptr));
    while (flags_[1] == 0)
      std::this_thread::yield();
  }

  ~WaitingKernel() {
    flags_[0] = 1;
    clFinish(session_.queue);
    alarm(0);
  }

private:
  const Session& session_;
  std::array<std::atomic<int>, 2> flags_{};
};

constexpr const char* counting = R"(
  kernel void k(global int* p, int n) {
    for (int i = 0; i < n; ++i)
      p[get_global_id(0)] += i;
  })";

TEST(WaitingKernel, DoesNotBlockEnqueuesBehindIt) {
  constexpr int launches = 20000;
  const Session session;
  const Kernel kernel = session.kernel(counting);
  const auto count = session.filled<int>(1);
  session.run(kernel, {1}, {}, count, 2);
  {
    const WaitingKernel waiting(session);
    const size_t one = 1;
    for (int launch = 1; launch < launches; ++launch)
      check(clEnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &one, nullptr, 0, nullptr,
                                   nullptr));
  }
  EXPECT_EQ(session.read(count)[0], launches);
}

TEST(WaitingKernel, DoesNotStarveAnotherQueue) {
  IN_NEW_PROCESS({
    setenv("WEFT_THREADS", "1", 1);
    const Session first, second;
    const WaitingKernel waiting(first);
    const auto sums = second.filled<int>(1 << 20);
    second.run(second.kernel(counting), {sums.count}, {}, sums, 4);
    EXPECT_EQ(second.read(sums), std::vector(sums.count, 6));
  });
}

std::vector<cl_device_id> split(cl_device_id parent, intptr_t units) {
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, units, 0};
  std::vector<cl_device_id> parts(16);
  cl_uint count = 0;
  check(clCreateSubDevices(parent, equally, parts.size(), parts.data(), &count));
  parts.resize(count);
  return parts;
}

/// How many commands run at once when each device is given three.
int most_at_once(const std::vector<cl_device_id>& devices) {
  static std::atomic<int> running, most;
  running = most = 0;
  const auto occupy = [](void*) {
    const int now = ++running;
    for (int seen = most; seen < now && !most.compare_exchange_weak(seen, now);) {
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    --running;
  };
  std::vector<Session> sessions;
  for (int round = 0; round < 3; ++round)
    for (cl_device_id device : devices)
      check(clEnqueueNativeKernel(sessions.emplace_back(device).queue, occupy, nullptr, 0, 0,
                                  nullptr, nullptr, 0, nullptr, nullptr));
  for (const Session& session : sessions)
    check(clFinish(session.queue));
  return most;
}

TEST(SubDevices, TakeTheirParentsCores) {
  IN_NEW_PROCESS({
    setenv("WEFT_THREADS", "4", 1);
    cl_device_id whole = test_device();
    const std::vector<cl_device_id> halves = split(whole, 2), singles = split(whole, 1);
    const std::vector<cl_device_id> quarters = split(halves[0], 1);
    EXPECT_EQ(most_at_once({singles[0]}), 1);
    EXPECT_LE(most_at_once({halves[0], quarters[0], quarters[1]}), 2);
    const int together = most_at_once({whole, halves[0], halves[1], singles[0], singles[3]});
    EXPECT_LE(together, 4);
    EXPECT_GT(together, 1);
  });
}

TEST(SubDevices, HaveTheirSeatsBackInAForkedChild) {
  IN_NEW_PROCESS({
    setenv("WEFT_THREADS", "2", 1);
    cl_device_id part = split(test_device(), 1)[0];
    const Session parent(part);
    const WaitingKernel waiting(parent);
    in_forked_child([&] { EXPECT_EQ(most_at_once({part}), 1); });
  });
}

} // namespace
} // namespace weft::test

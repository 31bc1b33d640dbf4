// Ordinary things that Linux processes do, before and after they use the CPU device.
#include "fixture.hpp"
#include "new_process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>

#include <atomic>
#include <future>
#include <thread>

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Its loop makes it go to the workers.
constexpr const char* adding = R"(
  kernel void k(global int* p, int n) {
    for (int i = 0; i < n; ++i)
      p[get_global_id(0)] += i;
  })";

/// Needs the workers and the callback thread, and the compiler unless there is a cache.
void expect_work(const Session& session, cl_kernel kernel) {
  const size_t count = 1 << 14;
  const auto sums = session.filled<int>(count);
  const Event gate(clCreateUserEvent(session.context, Checked()));
  cl_event before = gate, launched = nullptr;
  set_arguments(kernel, sums, 10);
  check(clEnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &count, nullptr, 1, &before,
                               &launched));
  const Event done(launched);
  auto* const called = new std::promise<void>;
  const std::future<void> call = called->get_future();
  const auto callback = [](cl_event, cl_int, void* data) {
    std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(data))->set_value();
  };
  check(clSetEventCallback(done, CL_COMPLETE, callback, called));
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_EQ(call.wait_for(30s), std::future_status::ready);
  EXPECT_EQ(session.read(sums), std::vector(count, 45));
}

void expect_work_in_new_context() {
  const Session session;
  expect_work(session, session.kernel(adding));
}

void do_without_cache() {
  setenv("WEFT_CACHE", "0", 1);
}

TEST(Fork, ChildAndGrandchildMakeTheirOwnContexts) {
  IN_NEW_PROCESS({
    do_without_cache();
    expect_work_in_new_context();
    in_forked_child([] {
      expect_work_in_new_context();
      in_forked_child(expect_work_in_new_context);
    });
    expect_work_in_new_context();
  });
}

TEST(Fork, ChildWorksThoughItsParentWasBusy) {
  const Session session;
  const Kernel kernel = session.kernel(adding);
  expect_work(session, kernel);
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested())
      expect_work(session, kernel);
  });
  for (int child = 0; child < 10; ++child)
    in_forked_child(expect_work_in_new_context);
}

TEST(Fork, ChildUsesAContextThatWasIdle) {
  const Session session;
  const Kernel kernel = session.kernel(adding);
  expect_work(session, kernel);
  std::this_thread::sleep_for(50ms); // Until the callback has let go of its event
  in_forked_child([&] { expect_work(session, kernel); });
}

TEST(Fork, ChildOfAProgramThatIsChecked) {
  IN_NEW_PROCESS({
    setenv("WEFT_CHECK", "/dev/null", 1);
    expect_work_in_new_context();
    in_forked_child(expect_work_in_new_context);
  });
}

TEST(MainThread, MayEndFirstAndTheProcessEndsWithItsLastThread) {
  IN_NEW_PROCESS({
    do_without_cache();
    const pid_t child = fork();
    if (child == 0) {
      std::thread([main = pthread_self()] {
        pthread_join(main, nullptr);
        expect_work_in_new_context();
        if (exit_status_of_test() != 0)
          _exit(1);
      }).detach();
      syscall(SYS_exit, 0); // pthread_exit would unwind through the test framework.
    }
    int status = -1;
    for (int poll = 0; poll < 3000 && waitpid(child, &status, WNOHANG) == 0; ++poll)
      std::this_thread::sleep_for(10ms);
    if (status == -1)
      kill(child, SIGKILL);
    EXPECT_EQ(status, 0);
  });
}

size_t count_threads() {
  return std::distance(fs::directory_iterator("/proc/self/task"), {});
}

TEST(Threads, EndWhenIdleAndComeBack) {
  IN_NEW_PROCESS({
    const size_t before = count_threads();
    const Session session;
    const Kernel kernel = session.kernel(adding);
    expect_work(session, kernel);
    for (int poll = 0; poll < 3000 && count_threads() > before; ++poll)
      std::this_thread::sleep_for(10ms);
    EXPECT_EQ(count_threads(), before);
    expect_work(session, kernel);
  });
}

bool enter_pid_namespace() {
  return unshare(CLONE_NEWPID) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWPID) == 0;
}

TEST(PidNamespace, WorksWithTheOuterProc) {
  const pid_t trial = fork();
  if (trial == 0)
    _exit(enter_pid_namespace() ? 0 : 1);
  if (int status = 0; waitpid(trial, &status, 0) != trial || status != 0)
    GTEST_SKIP() << "this system allows no PID namespace";
  IN_NEW_PROCESS({
    do_without_cache();
    ASSERT_TRUE(enter_pid_namespace());
    in_forked_child([] {
      EXPECT_EQ(getpid(), 1);
      expect_work_in_new_context();
    });
  });
}

TEST(Descriptors, ThoseThatTheApplicationReusesAreLeftAlone) {
  IN_NEW_PROCESS({
    do_without_cache();
    const fs::path trace = fs::temp_directory_path() / ("weft-trace-" + std::to_string(getpid()));
    setenv("WEFT_TRACE", trace.c_str(), 1);
    in_forked_child([&] {
      std::FILE* own = nullptr;
      std::vector<int> copies(40);
      {
        const Session session;
        const Kernel kernel = session.kernel(adding);
        expect_work(session, kernel);
        closefrom(3);
        own = std::tmpfile();
        for (int& copy : copies)
          copy = dup(fileno(own));
        const uintmax_t traced = fs::file_size(trace);
        expect_work(session, kernel);
        expect_work_in_new_context();
        EXPECT_GT(fs::file_size(trace), traced);
      }
      for (const int copy : copies)
        EXPECT_EQ(lseek(copy, 0, SEEK_END), 0) << copy;
    });
    fs::remove(trace);
  });
}

TEST(Descriptors, ClosedStandardStreamsStayClosed) {
  IN_NEW_PROCESS({
    do_without_cache();
    setenv("WEFT_TRACE", "/dev/null", 1);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    const Session session;
    const Kernel kernel = session.kernel(adding);
    expect_work(session, kernel);
    EXPECT_EQ(fcntl(STDIN_FILENO, F_GETFD), -1);
    EXPECT_EQ(fcntl(STDOUT_FILENO, F_GETFD), -1);
  });
}

int cores_of(pid_t thread) {
  cpu_set_t cores;
  return sched_getaffinity(thread, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : -1;
}

void pin_this_thread() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
}

cl_uint compute_units() {
  return info<cl_uint>(clGetDeviceInfo, test_device(), CL_DEVICE_MAX_COMPUTE_UNITS);
}

TEST(Affinity, APinnedThreadDoesNotPinTheDevice) {
  const int cores = cores_of(0);
  if (cores < 2)
    GTEST_SKIP() << "there is only one core";
  IN_NEW_PROCESS({
    std::thread([&] {
      pin_this_thread();
      expect_work_in_new_context();
      EXPECT_GT(count_threads(), 2U);
      // A new thread sets its own mask, which may take a moment.
      for (const fs::path& task : fs::directory_iterator("/proc/self/task"))
        if (const pid_t thread = std::stoi(task.filename()); thread != gettid()) {
          for (int poll = 0; poll < 500 && cores_of(thread) == 1; ++poll)
            std::this_thread::sleep_for(10ms);
          EXPECT_TRUE(cores_of(thread) == cores || cores_of(thread) == -1);
        }
    }).join();
  });
}

TEST(Affinity, APinnedProcessDoes) {
  IN_NEW_PROCESS({
    unsetenv("WEFT_THREADS");
    pin_this_thread();
    EXPECT_EQ(compute_units(), 1U);
  });
}

} // namespace
} // namespace weft::test

// The compiler process as the application sees it, or rather does not.
#include "artifact/cpu_target.hpp"
#include "artifact/wire.hpp"
#include "compilers.hpp"
#include "runtime/code/build/builder.hpp"
#include "runtime/code/build/compiler_pool.hpp"
#include "scratch.hpp"
#include "support/os/descriptor.hpp"
#include "support/os/files.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <fcntl.h>
#include <future>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>

namespace weft {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;

BuildReply compile(const std::string& source) {
  const BuildRequest request{.target = host_cpu_target(), .directory = "/", .source = source};
  return decode<BuildReply>(ask_compiler(encode<Request>(request)));
}

bool compiles(const std::string& name = "k") {
  const BuildReply reply = compile("kernel void " + name + "(global int* a) { *a = 1; }");
  return reply.info.kernels.size() == 1 && reply.info.kernels[0].name == name;
}

/// The preprocessor never gets to its end.
std::string endless_source() {
  std::string source = "#define A0\n";
  for (int i = 1; i <= 50; ++i)
    source += "#define A" + std::to_string(i) + " A" + std::to_string(i - 1) + " A" +
              std::to_string(i - 1) + "\n";
  return source + "A50\n";
}

template <class Condition>
bool eventually(const Condition& condition) {
  for (int attempt = 0; attempt < 3000 && !condition(); ++attempt)
    usleep(10'000);
  return condition();
}

/// With all its threads, so that its socket is closed.
bool has_ended(pid_t process) {
  const Descriptor pidfd(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  pollfd ended{pidfd.get(), POLLIN, 0};
  return !pidfd || poll(&ended, 1, 0) == 1;
}

/// Waits for a compiler of this process to have used a third of a second, and signals it.
void signal_busy_compiler(int number) {
  pid_t busy = 0;
  ASSERT_TRUE(eventually([&] {
    for (const pid_t compiler : compilers_of(getpid())) {
      clockid_t clock = 0;
      timespec used{};
      if (!has_ended(compiler) && clock_getcpuclockid(compiler, &clock) == 0 &&
          clock_gettime(clock, &used) == 0 && (used.tv_sec > 0 || used.tv_nsec > 333'000'000))
        busy = compiler;
    }
    return busy != 0;
  }));
  kill(busy, number);
  ASSERT_TRUE(eventually([&] { return has_ended(busy); }));
}

std::future<std::string> start_endless_build() {
  return std::async(std::launch::async, []() -> std::string {
    try {
      return compile(endless_source()).log;
    } catch (const std::exception& error) {
      return error.what();
    }
  });
}

/// Gives the wait status of a forked child that runs `body`.
template <class Body>
int in_child(const Body& body) {
  const pid_t child = fork();
  if (child == 0)
    _exit(body() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

class CompilerProcess : public testing::Test {
protected:
  CompilerProcess() {
    for (const pid_t compiler : compilers_of(getpid())) {
      kill(compiler, SIGKILL);
      eventually([&] { return has_ended(compiler); });
    }
  }

  static pid_t only_compiler() {
    const std::set<pid_t> compilers = compilers_of(getpid());
    if (compilers.size() != 1)
      throw std::runtime_error(std::to_string(compilers.size()) + " compilers are running");
    return *compilers.begin();
  }
};

TEST_F(CompilerProcess, IsKeptForLaterBuilds) {
  ASSERT_TRUE(compiles());
  const pid_t first = only_compiler();
  EXPECT_THAT(compile("kernel void k() { wrong; }").log, HasSubstr("1:19"));
  ASSERT_TRUE(compiles());
  EXPECT_EQ(only_compiler(), first);
}

TEST_F(CompilerProcess, IsNoChildOfTheApplication) {
  static volatile sig_atomic_t signalled;
  signalled = 0;
  const auto before = std::signal(SIGCHLD, [](int) { signalled = 1; });
  EXPECT_TRUE(compiles());
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG | __WALL), -1);
  EXPECT_NE(getsid(only_compiler()), getsid(0));
  EXPECT_EQ(signalled, 0);
  std::signal(SIGCHLD, before);
}

TEST_F(CompilerProcess, HoldsNoDescriptorOfTheApplication) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_TRUE(compiles());
  close(ends[1]);
  pollfd reader{ends[0], POLLIN, 0};
  EXPECT_EQ(poll(&reader, 1, 0), 1) << "the pipe's other end is still open somewhere";
  close(ends[0]);
  const fs::path process = "/proc/" + std::to_string(only_compiler());
  EXPECT_EQ(fs::read_symlink(process / "fd/1"), "/dev/null");
  EXPECT_EQ(fs::read_symlink(process / "cwd"), "/");
}

TEST_F(CompilerProcess, IsReplacedWhenItDiesIdle) {
  ASSERT_TRUE(compiles());
  kill(only_compiler(), SIGKILL);
  EXPECT_TRUE(compiles());
}

TEST_F(CompilerProcess, GetsOneMoreTryWhenKilled) {
  std::future<std::string> log = start_endless_build();
  signal_busy_compiler(SIGKILL);
  signal_busy_compiler(SIGKILL);
  EXPECT_THAT(log.get(), HasSubstr("killed twice"));
  EXPECT_TRUE(compiles());
}

TEST_F(CompilerProcess, ExplainsACrashAndDoesNotBlockOtherBuilds) {
  std::future<std::string> log = start_endless_build();
  EXPECT_TRUE(compiles());
  signal_busy_compiler(SIGSEGV);
  EXPECT_THAT(log.get(), HasSubstr("the compiler crashed (Segmentation fault)"));
  EXPECT_TRUE(compiles());
}

TEST_F(CompilerProcess, ServesManyThreads) {
  std::vector<std::future<bool>> builds(8);
  for (size_t i = 0; i < builds.size(); ++i)
    builds[i] = std::async(std::launch::async, compiles, "k" + std::to_string(i));
  for (std::future<bool>& build : builds)
    EXPECT_TRUE(build.get());
}

TEST_F(CompilerProcess, IsNotSharedWithAForkedChild) {
  ASSERT_TRUE(compiles());
  const pid_t parents = only_compiler();
  EXPECT_EQ(in_child([] { return compiles("child") && compilers_of(getpid()).size() == 1; }), 0);
  EXPECT_TRUE(compiles());
  EXPECT_EQ(only_compiler(), parents);
}

TEST_F(CompilerProcess, EndsWithAnApplicationThatIsKilledDuringABuild) {
  const pid_t application = fork();
  if (application == 0) {
    compile(endless_source());
    _exit(0);
  }
  std::set<pid_t> compilers;
  EXPECT_TRUE(eventually([&] { return !(compilers = compilers_of(application)).empty(); }));
  kill(application, SIGKILL);
  waitpid(application, nullptr, 0);
  for (const pid_t compiler : compilers)
    EXPECT_TRUE(eventually([&] { return has_ended(compiler); }));
}

TEST_F(CompilerProcess, ServesADaemonThatClosesAndReusesEveryDescriptor) {
  const Scratch scratch;
  const fs::path data = scratch.path() / "data";
  const auto daemon = [&] {
    bool fine = compiles();
    closefrom(0);
    fine = fine && compiles() && fcntl(STDOUT_FILENO, F_GETFD) == -1;
    closefrom(0);
    for (int i = 0; i < 32; ++i)
      open(data.c_str(), O_RDWR | O_CREAT, 0600);
    fine = fine && compiles();
    for (int i = 0; i < 32; ++i)
      fine = fine && fs::equivalent("/proc/self/fd/" + std::to_string(i), data);
    return fine;
  };
  EXPECT_EQ(in_child(daemon), 0);
  EXPECT_THAT(read_file(data), IsEmpty());
}

TEST_F(CompilerProcess, IsNotStartedForSourcePastTheLimit) {
  const BuildReply reply = build_module({.source = Bytes(max_source_size + 1, ' ')});
  EXPECT_EQ(reply.status, BuildReply::Status::failure);
  EXPECT_THAT(reply.log, HasSubstr("the limit is 64 MiB"));
  EXPECT_THAT(compilers_of(getpid()), IsEmpty());
}

} // namespace
} // namespace weft

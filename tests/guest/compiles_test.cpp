// Launches go on while the compiler is busy for another thread.
#include "../cache/compilers.hpp"
#include "fixture.hpp"

#include <csignal>
#include <future>
#include <random>

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using Compiles = Fixture;

TEST_F(Compiles, ALaunchWhoseCodeExistsDoesNotWaitForAnother) {
  // No cache has this kernel.
  const int number = static_cast<int>(std::random_device()() % 1'000'000'000);
  const Kernel k =
      kernel("kernel void k(global int* p) { p[get_global_id(0)] = get_local_size(0) + " +
             std::to_string(number) + "; }");
  const auto first = filled<int>(32), second = filled<int>(32);
  run(k, {32}, {8}, first);

  const std::set<pid_t> compilers = compilers_of(getpid());
  ASSERT_FALSE(compilers.empty());
  for (const pid_t compiler : compilers)
    kill(compiler, SIGSTOP);
  const Kernel copy(clCloneKernel(k, Checked()));
  auto waiting = std::async(std::launch::async, [&] { run(copy, {32}, {16}, second); });
  EXPECT_EQ(waiting.wait_for(200ms), std::future_status::timeout);
  auto ready = std::async(std::launch::async, [&] { run(k, {32}, {8}, first); });
  EXPECT_EQ(ready.wait_for(20s), std::future_status::ready);
  for (const pid_t compiler : compilers)
    kill(compiler, SIGCONT);

  waiting.get();
  ready.get();
  EXPECT_EQ(read(first), std::vector(32, number + 8));
  EXPECT_EQ(read(second), std::vector(32, number + 16));
}

} // namespace
} // namespace weft::test

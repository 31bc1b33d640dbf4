// A kernel that has run for long gets code for its steady integers, made in the background.
#include "fixture.hpp"

#include <chrono>
#include <fstream>

namespace weft::test {
namespace {

size_t variants_logged(const std::filesystem::path& log) {
  std::ifstream lines(log);
  size_t count = 0;
  for (std::string line; std::getline(lines, line);)
    count += line.find("kernel k:") != std::string::npos;
  return count;
}

/// The first thing that goes wrong, as an exit code.
int heat_a_kernel(const std::filesystem::path& log) {
  setenv("WEFT_LOG", "1", 1);
  setenv("WEFT_TEST_DEVICE", "cpu", 1);
  if (!std::freopen(log.c_str(), "w", stderr) || std::setvbuf(stderr, nullptr, _IONBF, 0) != 0)
    return 1;
  const Session session;
  constexpr size_t count = 1 << 20;
  const auto out = session.filled<int>(count);
  const Kernel k = session.kernel(R"(kernel void k(global int* out, int divisor, int step) {
    out[get_global_id(0)] = (int)get_global_id(0) / divisor + step;
  })");
  const auto is_right = [&](int divisor, int step) {
    session.run(k, {count}, {}, out, divisor, step);
    return session.read(out) == table<int>(count, [&](int id) { return id / divisor + step; });
  };

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  for (int step = 0; variants_logged(log) < 2; ++step) {
    if (std::chrono::steady_clock::now() > deadline)
      return 2;
    session.run(k, {count}, {}, out, 7, step);
    check(clFinish(session.queue));
  }
  for (int step = 0; step < 5; ++step)
    if (!is_right(7, step))
      return 3;
  return is_right(9, 1) && is_right(7, 2) ? 0 : 4;
}

TEST(HotKernels, GetAVariantThatOnlyMatchingLaunchesUse) {
  // In a new process, since settings are read once.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::filesystem::path log = build_directory() / "hot-kernel.log";
  EXPECT_EXIT(std::exit(heat_a_kernel(log)), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace weft::test

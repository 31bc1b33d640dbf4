// Eight threads build, launch and release in several contexts while compiler processes are killed.
// It runs for WEFT_TEST_SECONDS, by default 6.
#include "../cache/compilers.hpp"
#include "fixture.hpp"

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

namespace weft::test {
namespace {

struct Tally {
  std::atomic<int> right = 0, refused = 0, kills = 0;
};

struct Footprint {
  long kibibytes = 0;
  ptrdiff_t descriptors = 0;
};

Footprint footprint() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return {pages * getpagesize() / 1024,
          std::ranges::distance(std::filesystem::directory_iterator("/proc/self/fd"))};
}

void build_and_launch(const Session& session, std::mt19937& random, Tally& tally) {
  // Half of the programs are new, and the others are likely to be in the cache.
  const uint32_t factor = random() % 2 ? random() : random() % 8;
  const size_t count = 1 + random() % 5000;
  const Program program = session.source(
      "kernel void k(global uint* p) { p[get_global_id(0)] *= " + std::to_string(factor) + "u; }");
  if (const cl_int code = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr)) {
    EXPECT_EQ(code, CL_BUILD_PROGRAM_FAILURE);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "killed twice", session.build_log(program));
    ++tally.refused;
    return;
  }
  const auto data = session.buffer(table<uint32_t>(count, [](size_t i) { return i; }));
  const Kernel kernel(clCreateKernel(program, "k", Checked()));
  set_arguments(kernel, data);
  // A kernel's machine code is made at its first launch.
  if (const cl_int code = clEnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &count, nullptr,
                                                 0, nullptr, nullptr)) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "killed twice", session.build_log(program)) << code;
    ++tally.refused;
    return;
  }
  EXPECT_EQ(session.read(data), table<uint32_t>(count, [&](size_t i) { return i * factor; }));
  ++tally.right;
}

void run_round(unsigned seed, std::chrono::milliseconds length, Tally& tally) {
  std::vector<cl_device_id> devices(2);
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 2, devices.data(), nullptr));
  const std::array shared{Session(devices[0]), Session(devices[1])};
  const auto end = std::chrono::steady_clock::now() + length;
  const auto going = [&] { return std::chrono::steady_clock::now() < end; };

  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (unsigned thread = 0; thread < 8; ++thread)
    threads.emplace_back([&, thread] {
      for (std::mt19937 random(8 * seed + thread); going();)
        EXPECT_NO_THROW(build_and_launch(
            random() % 2 ? shared[random() % 2] : Session(devices[random() % 2]), random, tally));
    });
  for (std::mt19937 random(seed); going(); usleep(random() % 300'000))
    for (const pid_t compiler : compilers_of(getpid()))
      tally.kills += random() % 2 && kill(compiler, SIGKILL) == 0;
}

TEST(Soak, GivesRightResultsAndDoesNotGrow) {
  const std::filesystem::path cache = build_directory() / "soak-cache";
  remove_all(cache);
  setenv("WEFT_CACHE_DIR", cache.c_str(), 1);
  setenv("WEFT_CACHE_SIZE", "2M", 1);
  setenv("WEFT_DEVICES", "cpu,discrete:1", 1);
  const char* const seconds = std::getenv("WEFT_TEST_SECONDS");
  const std::chrono::milliseconds length(1000 * std::stoi(seconds ? seconds : "6"));

  constexpr int rounds = 6;
  Tally tally;
  std::vector<Footprint> after;
  for (int round = 0; round < rounds; ++round) {
    run_round(round, length / rounds, tally);
    take_messages();
    after.push_back(footprint());
    std::printf("%d right, %d refused, %d kills; %ld KiB, %td descriptors\n", tally.right.load(),
                tally.refused.load(), tally.kills.load(), after.back().kibibytes,
                after.back().descriptors);
  }
  EXPECT_GT(tally.right, 0);
  EXPECT_GT(tally.kills, 0);
  // Idle compilers, at most one for each thread, keep a socket and a pipe each.
  EXPECT_LE(after.back().descriptors, after[1].descriptors + 16);
  EXPECT_LE(after.back().kibibytes, after[1].kibibytes + 8192);
}

} // namespace
} // namespace weft::test

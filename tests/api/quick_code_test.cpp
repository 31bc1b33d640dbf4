// A short first launch gets quick code, and the best code follows when it is needed.
#include "fixture.hpp"

#include <fstream>

namespace weft::test {
namespace {

constexpr const char* source = R"(kernel void k(global uint* out, global const uint* trips) {
  uint value = get_global_id(0);
  for (uint i = 0; i < *trips; ++i)
    for (int round = 0; round < 12; ++round)
      value = (value ^ value >> 7) * 2654435761u + round;
  out[get_global_id(0)] += value;
})";

cl_uint expected(cl_uint value, cl_uint trips) {
  for (cl_uint i = 0; i < trips * 12; ++i)
    value = (value ^ value >> 7) * 2654435761U + i % 12;
  return value;
}

class Process {
public:
  explicit Process(const char* name) : log_(build_directory() / name) {
    setenv("WEFT_LOG", "1", 1);
    setenv("WEFT_CACHE", "0", 1);
    setenv("WEFT_QUICK_CODE", "1", 1);
    setenv("WEFT_TEST_DEVICE", "cpu", 1);
    if (!std::freopen(log_.c_str(), "w", stderr) || std::setvbuf(stderr, nullptr, _IONBF, 0) != 0)
      std::exit(1);
    kernel_ = session_.emplace().kernel(source);
  }

  /// Each work-item must run just once, whichever code it gets.
  void launch(size_t items, cl_uint trips) {
    const auto out = session_->filled<cl_uint>(items);
    session_->run(kernel_, {items}, {}, out, session_->buffer(std::vector{trips}));
    if (session_->read(out) != table<cl_uint>(items, [&](cl_uint i) { return expected(i, trips); }))
      std::exit(2);
  }

  size_t compiles() const {
    std::ifstream lines(log_);
    size_t count = 0;
    for (std::string line; std::getline(lines, line);)
      count += line.find("kernel k:") != std::string::npos;
    return count;
  }

private:
  std::filesystem::path log_;
  std::optional<Session> session_;
  Kernel kernel_;
};

/// In a new process, since settings are read once.
void expect_in_new_process(bool (*holds)()) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(std::exit(holds() ? 0 : 3), testing::ExitedWithCode(0), "");
}

TEST(QuickCode, ALargeLaunchAfterAShortOneWaitsForTheBestCode) {
  expect_in_new_process([] {
    Process process("quick-then-large.log");
    process.launch(100, 1);
    const size_t at_first = process.compiles();
    process.launch(100'000, 1);
    process.launch(100, 1);
    return at_first == 1 && process.compiles() == 2;
  });
}

TEST(QuickCode, ALargeFirstLaunchGetsNone) {
  expect_in_new_process([] {
    Process process("large-at-once.log");
    for (const size_t items : {100'000, 100, 100'000})
      process.launch(items, 1);
    return process.compiles() == 1;
  });
}

TEST(QuickCode, ALaunchThatTurnsOutLongAsksForTheBestCode) {
  expect_in_new_process([] {
    Process process("quick-but-long.log");
    for (int round = 0; round < 100 && process.compiles() < 2; ++round)
      process.launch(250, 40'000);
    return process.compiles() == 2;
  });
}

} // namespace
} // namespace weft::test

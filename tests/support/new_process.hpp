#pragma once

#include <gtest/gtest.h>

#include <iostream>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::test {

/// Of the test so far. Its failures go to stderr, which is all that the parent sees.
inline int exit_status_of_test() {
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part)
    std::cerr << result.GetTestPartResult(part);
  return result.Failed();
}

/// Passes if the statements do, in a new process: one that they may spoil, or that has yet to use
/// Weft.
#define IN_NEW_PROCESS(...)                                                                        \
  GTEST_FLAG_SET(death_test_style, "threadsafe");                                                  \
  const auto in_new_process = [&] { __VA_ARGS__; };                                                \
  EXPECT_EXIT((in_new_process(), std::exit(exit_status_of_test())), testing::ExitedWithCode(0), "")

/// Expects the statements to pass in a forked child, and within a minute.
template <class Body>
void in_forked_child(const Body& body) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    EXPECT_NO_THROW(body());
    _exit(exit_status_of_test());
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

} // namespace weft::test

// These tests run on a real card with WEFT_TEST_DEVICE=gpu, and otherwise on the mock driver.
#pragma once

#include "fixture.hpp"

namespace weft::test {

bool has_real_card();

cl_device_id gpu();
/// The first device of a type; null if there is none.
cl_device_id first_device(cl_device_type type);

/// For what the host's side does.
class AnyCard : public testing::Test, public Session {
public:
  AnyCard() : Session(gpu()) {}
};

/// For what kernels compute.
class RealCard : public AnyCard {
protected:
  void SetUp() override {
    if (!has_real_card())
      GTEST_SKIP() << "the mock driver runs no kernels";
  }
};

/// Passes if the statements do, in a new process: one whose card may fail, or that has yet to look
/// for one.
#define IN_NEW_PROCESS(...)                                                                        \
  GTEST_FLAG_SET(death_test_style, "threadsafe");                                                  \
  const auto in_new_process = [&] { __VA_ARGS__; };                                                \
  EXPECT_EXIT((in_new_process(), exit_with_result()), testing::ExitedWithCode(0), "")

[[noreturn]] void exit_with_result();

} // namespace weft::test

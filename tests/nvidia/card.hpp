// These tests run on a real card with WEFT_TEST_DEVICE=gpu, and otherwise on the mock driver.
#pragma once

#include "fixture.hpp"
#include "new_process.hpp"

namespace weft::test {

bool has_real_card();

cl_device_id gpu();
/// A real card or the simulated one. It needs a new process.
Session running_card();
/// The first device of a type; null if there is none.
cl_device_id first_device(cl_device_type type);

/// Calls one of the mock driver's counters.
uint64_t ask_mock(const char* counter);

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

/// For tests that set up the mock driver themselves, in a new process.
class MockOnly : public testing::Test {
protected:
  void SetUp() override {
    if (has_real_card())
      GTEST_SKIP() << "this needs the mock driver";
  }
};

} // namespace weft::test

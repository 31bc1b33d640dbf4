#pragma once

#include <gtest/gtest.h>
#include <weft/weft.hpp>

/// The tests use the default device. WEFT_TEST_DEVICE chooses it, as it does in the other suites,
/// and WEFT_TEST_VENDORS names another platform.
class Layer : public testing::Test {
protected:
  static void SetUpTestSuite() {
    const char* vendors = std::getenv("WEFT_TEST_VENDORS");
    const char* device = std::getenv("WEFT_TEST_DEVICE");
    const bool gpu = device && std::string_view(device) == "gpu";
#ifndef _WIN32 // Under wine, the platform sees only the variables that wine was started with.
    if (vendors)
      setenv("OCL_ICD_VENDORS", vendors, 1);
    setenv("WEFT_DEVICES", gpu ? "gpu,cpu" : "cpu,discrete:2", 1);
#endif
    ASSERT_EQ(weft::Device().platform_name() == "Weft", vendors == nullptr);
    ASSERT_EQ(weft::Device().is(weft::Kind::gpu), gpu);
  }

  /// The message of the Error that an action throws.
  template <class Action>
  static std::string complaint(Action action) {
    try {
      action();
    } catch (const weft::Error& error) {
      return error.what();
    }
    return "no error";
  }
};

#define EXPECT_COMPLAINT(statement, words)                                                         \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, complaint([&] { statement; }))

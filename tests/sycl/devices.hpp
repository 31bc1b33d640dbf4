// These tests run on the CPU, on a discrete CPU device and on a card, which is simulated unless
// WEFT_TEST_DEVICE is gpu.
#pragma once

#include "extensions.hpp"

namespace weft::test {

bool has_real_card();
/// "cpu", "discrete" or "gpu".
cl_device_id device_named(const std::string& name);

class OnEachDevice : public testing::TestWithParam<std::string>, public Session {
public:
  OnEachDevice() : Session(device_named(GetParam())) {}
};

#define ON_EACH_DEVICE(Suite)                                                                      \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "discrete", "gpu"),                     \
                           [](const auto& test) { return test.param; })

/// One context with all three, and a session on each.
std::vector<Session> sessions_in_one_context();

} // namespace weft::test

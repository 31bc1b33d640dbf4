#pragma once

#include <fixture.hpp>

namespace weft::test {

/// WEFT_FUSION, which these tests make "eager" unless it is set.
std::string fusion_setting();

/// What `weft trace` would say of the chains since the last call: a line for each, and one that
/// starts with "not fused: " for each reason.
std::string take_story();

class ChainFixture : public Fixture {
protected:
  ChainFixture() { take_story(); }

  bool is_card() const {
    return info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
  }

  /// Launches without waiting.
  template <class... Arguments>
  Event start(cl_kernel kernel, const Sizes& global, const Sizes& local,
              const Arguments&... arguments) const {
    set_arguments(kernel, arguments...);
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(queue, kernel, global.size(), nullptr, global.data(),
                                 local.empty() ? nullptr : local.data(), 0, nullptr, &event));
    return Event(event);
  }
};

inline cl_int status_of(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

} // namespace weft::test

#define EXPECT_SAYS(story, words) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, story)
#define EXPECT_SILENT(story, words) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, words, story)

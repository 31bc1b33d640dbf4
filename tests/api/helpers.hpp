#pragma once

#include "fixture.hpp"

#include <chrono>
#include <thread>

namespace weft::test {

/// The code that `create` leaves in errcode_ret, which follows `arguments`.
template <class Create, class... Arguments>
cl_int creation_code(Create create, const Arguments&... arguments) {
  cl_int code = CL_SUCCESS;
  const bool made = create(arguments..., &code) != nullptr;
  EXPECT_EQ(made, code == CL_SUCCESS);
  return code;
}

/// The event of `enqueue`, whose last three arguments this supplies.
template <class Enqueue, class... Arguments>
Event enqueue_after(const std::vector<cl_event>& after, Enqueue enqueue,
                    const Arguments&... arguments) {
  cl_event event = nullptr;
  check(enqueue(arguments..., after.size(), after.empty() ? nullptr : after.data(), &event));
  return Event(event);
}

inline cl_int wait_for(cl_event event) {
  return clWaitForEvents(1, &event);
}

inline cl_int status_of(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

inline Memory sub_buffer(cl_mem parent, size_t origin, size_t size) {
  const cl_buffer_region region{origin, size};
  return Memory(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, Checked()));
}

/// For what happens on another thread. It gives up only after far longer than that can take.
template <class Condition>
bool eventually(Condition condition) {
  for (int attempt = 0; attempt < 20000 && !condition(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return condition();
}

inline testing::AssertionResult reported(const std::string& words) {
  const std::string messages = take_messages();
  return testing::AssertionResult(messages.find(words) != std::string::npos) << messages;
}

} // namespace weft::test

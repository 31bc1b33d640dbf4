// Runs the tests on two of the checker's devices, and reads its record.
#pragma once

#include "../sycl/extensions.hpp"
#include "artifact/finding.hpp"

namespace weft::test {

using Texts = std::vector<std::string>;

class Checker : public Fixture {
protected:
  Checker();
  ~Checker() override;

  /// Those since the last call.
  static std::vector<Finding> take_findings();
  /// The distinct ones in order, each as "command-race: read k:3, write clEnqueueFillBuffer".
  static Texts take_faults();

  Event user_event() const { return Event(clCreateUserEvent(context, Checked())); }
  static void complete(cl_event event) { check(clSetUserEventStatus(event, CL_COMPLETE)); }
  static void wait(cl_event event) { check(clWaitForEvents(1, &event)); }
  /// Lets commands run, without the application learning that they have.
  static void pause();
};

/// A wait list.
struct After {
  After(std::initializer_list<cl_event> events = {}) : events(events) {}

  cl_uint count() const { return events.size(); }
  const cl_event* list() const { return events.empty() ? nullptr : events.data(); }

  std::vector<cl_event> events;
};

// None of these blocks. Offsets and counts are in ints.
Event start(cl_command_queue queue, cl_kernel kernel, size_t items, const After& after = {});
Event fill(cl_command_queue queue, cl_mem buffer, size_t first, size_t count,
           const After& after = {});
Event send(cl_command_queue queue, cl_mem buffer, const std::vector<int>& from,
           const After& after = {});
Event fetch(cl_command_queue queue, cl_mem buffer, std::vector<int>& to, const After& after = {});
Event marker(cl_command_queue queue, const After& after = {});
Event barrier(cl_command_queue queue, const After& after = {});

} // namespace weft::test

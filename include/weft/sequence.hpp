#pragma once

#include <weft/kernel.hpp>

namespace weft {

/// Kernel calls on one device that are recorded once, and can be run any number of times. Their
/// arguments are checked and set as they are recorded, and their vectors are kept alive. A sequence
/// may be run from several threads at once, but not while it is changed.
class Sequence {
public:
  /// Records `kernel(arguments...)` without running it. Returns its position.
  template <class... Arguments>
  size_t add(const Kernel& kernel, const Arguments&... arguments) {
    if (!calls_.empty() && kernel.state_->device != device())
      throw Error(CL_INVALID_CONTEXT, "the kernels of a sequence must have one Device");
    calls_.push_back(record(kernel, arguments...));
    return calls_.size() - 1;
  }

  /// Gives a recorded call other arguments, for the runs that start from now on.
  template <class... Arguments>
  void change(size_t position, const Arguments&... arguments) {
    if (position >= calls_.size())
      throw Error(CL_INVALID_VALUE, "the sequence has no call " + std::to_string(position));
    calls_[position] = record(calls_[position].kernel, arguments...);
  }

  size_t size() const { return calls_.size(); }

  /// Starts all the calls in order, that many times over.
  Event operator()(size_t times = 1) const {
    if (calls_.empty())
      return {};
    for (size_t time = 0; time < times; ++time)
      for (const Call& call : calls_)
        call.kernel.enqueue(call.global, nullptr);
    cl_event end = nullptr;
    check(clEnqueueMarkerWithWaitList(device().queue(), 0, nullptr, &end),
          "clEnqueueMarkerWithWaitList");
    return Event(end);
  }

private:
  struct Call {
    Kernel kernel;
    Range global{};
    std::vector<Memory> kept{};
  };

  template <class... Arguments>
  static Call record(const Kernel& kernel, const Arguments&... arguments) {
    Call call{kernel.twin()};
    call.global = call.kernel.bind(arguments...);
    [[maybe_unused]] const auto keep = [&]<class T>(const T& argument) {
      if constexpr (std::derived_from<T, Memory>)
        call.kept.push_back(argument);
    };
    (keep(arguments), ...);
    return call;
  }

  const Device& device() const { return calls_.front().kernel.state_->device; }

  std::vector<Call> calls_;
};

} // namespace weft

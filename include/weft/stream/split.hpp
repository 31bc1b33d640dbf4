#pragma once

#include <weft/stream/core.hpp>

#include <chrono>
#include <future>

namespace weft {

template <class T>
struct SplitResult {
  std::vector<T> values;
  std::vector<size_t> shares; ///< The elements that each device computed
};

/// Computes a stream on several devices at once and reads it. The devices take pieces as they
/// become free, each sized by its speed so far, so they finish together. Each gets a copy of the
/// inputs.
template <class T>
SplitResult<T> split(const Stream<T>& stream, const std::vector<Device>& devices) {
  if (devices.empty())
    throw Error(CL_INVALID_VALUE, "split needs a device");
  const size_t total = stream.size(), least = std::max<size_t>(256, total / 64 / devices.size());
  SplitResult<T> result{std::vector<T>(total), std::vector<size_t>(devices.size())};
  detail::Code body;
  body.text = "  out0[i - get_global_offset(0)] = " + body.read(stream.node(), "i") + ";\n";
  std::vector<detail::Program> programs(devices.size(), {body, {stream.node()->type}, 0});
  for (size_t device = 0; device < devices.size(); ++device)
    programs[device].prepare(devices[device]);

  std::mutex mutex;
  size_t next = 0;
  std::vector<double> speeds(devices.size());
  // Half of the device's fair part of what is left, since speeds are only estimates.
  const auto take = [&](size_t device, double speed) {
    const std::lock_guard lock(mutex);
    speeds[device] = speed;
    double all = 0;
    for (const double each : speeds)
      all += each > 0 ? each : speed;
    const size_t first = next, fair = speed > 0 ? (total - next) * (speed / all / 2) : 0;
    next = std::min(total, next + std::max(least, fair));
    return std::pair(first, next);
  };
  const auto work = [&](size_t device) {
    for (double speed = 0;;) {
      const auto [first, end] = take(device, speed);
      if (first == end)
        return;
      const auto start = std::chrono::steady_clock::now();
      const Vector<T> piece(end - first, devices[device]);
      programs[device].run({piece}, first, end);
      piece.read_bytes(&result.values[first], 0, piece.bytes()).wait();
      result.shares[device] += end - first;
      speed = (end - first) /
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  };
  std::vector<std::future<void>> workers;
  workers.reserve(devices.size());
  for (size_t device = 0; device < devices.size(); ++device)
    workers.push_back(std::async(std::launch::async, work, device));
  for (std::future<void>& worker : workers)
    worker.get();
  return result;
}

} // namespace weft

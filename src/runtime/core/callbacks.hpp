// The application's callbacks.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

namespace weft {

/// Throws if it can't. It comes before each post_callback(), whose callers have no way to fail.
void reserve_callback();
/// For a reservation that no post_callback() will follow.
void cancel_callback();

/// Runs a function on the callback thread, after those posted earlier. A callback may thus block
/// or call the API without holding up a device.
void post_callback(std::function<void()> callback);

class DestructorCallbacks {
public:
  void add(std::function<void()> callback) {
    const std::lock_guard lock(mutex_);
    callbacks_.push_back(std::move(callback));
  }

  bool empty() const { return callbacks_.empty(); }

  /// The latest first, as the specification asks.
  void run() {
    for (; !callbacks_.empty(); callbacks_.pop_back())
      callbacks_.back()();
  }

private:
  std::mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
};

} // namespace weft

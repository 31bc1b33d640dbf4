#include "runtime/core/callbacks.hpp"

#include "support/per_process.hpp"
#include "support/serial_thread.hpp"

namespace weft {
namespace {

SerialThread& callback_thread() {
  static PerProcess<SerialThread> thread;
  return thread.get("weft-callbacks", 8 << 20);
}

} // namespace

void reserve_callback() {
  callback_thread().reserve();
}

void cancel_callback() {
  callback_thread().cancel();
}

void post_callback(std::function<void()> callback) {
  callback_thread().post(std::move(callback));
}

} // namespace weft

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

void start_callback_thread() {
  callback_thread().start();
}

void post_callback(std::function<void()> callback) {
  callback_thread().post(std::move(callback));
}

} // namespace weft

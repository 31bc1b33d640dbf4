// weft-compiler: one thread answers requests, and the other ends the process when it is time.
#include "artifact/channel.hpp"
#include "artifact/wire.hpp"
#include "compiler/process/last_words.hpp"
#include "compiler/serve.hpp"
#include "support/os/limits.hpp"
#include "support/os/process.hpp"
#include "support/os/service.hpp"
#include "support/os/thread.hpp"

#include <fmt/format.h>

#include <atomic>

namespace weft::compiler {
namespace {

/// Clang recurses once or more for each term of an expression.
constexpr uint64_t largest_stack_bytes = 256 << 20;
/// An application that has stopped building gets the memory back.
constexpr unsigned idle_seconds = 60;

/// Expires when a request has taken too long, or when there has been none for a while.
class Deadline {
public:
  void set(unsigned seconds, bool busy) {
    timer_.set(seconds);
    busy_ = busy;
  }

  /// Waits until it expires or the application has gone, and says if a request took too long.
  bool is_missed(int application) const {
    return timer_.wait(compiler_socket, application) && busy_;
  }

private:
  Timer timer_;
  std::atomic<bool> busy_ = false;
};

[[noreturn]] void serve(Deadline& deadline, unsigned seconds) {
  watch_this_stack();
  try {
    while (const std::optional<Bytes> request = receive_message(compiler_socket)) {
      deadline.set(seconds, true);
      const Bytes reply = answer(decode<Request>(*request));
      if (reply.size() > max_message_size)
        die(fmt::format("the compiled program is larger than the limit of {} MiB",
                        max_message_size >> 20));
      deadline.set(idle_seconds, false);
      send_message(compiler_socket, reply);
    }
  } catch (const std::exception& error) {
    die(fmt::format("the compiler failed: {}", error.what()));
  }
  exit_at_once(0);
}

/// The socket alone would not do, since a process that the application cloned may hold it open.
[[noreturn]] void watch(const Deadline& deadline, int application, unsigned seconds) {
  if (deadline.is_missed(application))
    die(fmt::format(
        "the compiler ran out of time; its limit is {} s, which WEFT_BUILD_SECONDS sets", seconds));
  exit_at_once(0);
}

[[noreturn]] void run(int argc, char** argv) {
  if (argc != 4 || !adopt_descriptor(compiler_socket))
    die("weft-compiler is started by Weft's library; to compile a file, use `weft build`\n");
  if (std::string_view(argv[1]) != WEFT_VERSION)
    die(fmt::format("Weft {} was replaced by {}; restart the application", argv[1], WEFT_VERSION));
  const unsigned seconds = std::stoul(argv[2]);
  const bool has_pidfd = adopt_descriptor(compiler_application);

  start_afresh(compiler_application);
  tune_allocator();
  const uint64_t stack_bytes = std::min(largest_stack_bytes, memory_limit() / 16);
  explain_crashes_and_limit_memory(std::stoull(argv[3]), stack_bytes);
  Deadline deadline;
  start_thread("compile", stack_bytes, [&] { serve(deadline, seconds); });
  watch(deadline, has_pidfd ? compiler_application : -1, seconds);
}

} // namespace
} // namespace weft::compiler

int main(int argc, char** argv) {
  try {
    weft::compiler::run(argc, argv);
  } catch (const std::exception& error) {
    weft::compiler::die(error.what());
  }
}

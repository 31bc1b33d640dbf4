#include "runtime/code/build/compiler_pool.hpp"

#include "artifact/channel.hpp"
#include "support/os/cores.hpp"
#include "support/os/installation.hpp"
#include "support/os/limits.hpp"
#include "support/os/process.hpp"
#include "support/os/sockets.hpp"
#include "support/os/spawn.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>

namespace weft {
namespace {

/// Only what finds programs and libraries or sets the clock: the cache's key covers no variable,
/// and a library preloaded into the application has no business in the compiler.
std::vector<std::string> compiler_environment() {
  std::vector<std::string> variables;
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "TMPDIR", "TZ"})
    if (const char* const value = trusted_variable(name))
      variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

/// One compiler process, which ends when this is destroyed.
class Compiler {
public:
  Compiler() {
    const Descriptor far_end = connect(socket_, Waiting::allowed);
    // Not a file, which `ulimit -f` would keep empty. What does not fit is dropped.
    const Descriptor far_output = connect(output_, Waiting::refused);
    const Descriptor null = open_null_device();
    const Descriptor application = open_own_process();

    static_assert(compiler_socket == 3 && compiler_application == 4);
    const int descriptors[] = {null.get(), null.get(), far_output.get(), far_end.get(),
                               application.get()};
    spawn_detached({compiler_path(), WEFT_VERSION, std::to_string(settings().build_seconds),
                    std::to_string(settings().build_memory)},
                   compiler_environment(), descriptors);
  }

  /// An idle compiler sends nothing, so a readable socket means that it has ended.
  bool can_take_request() const {
    return socket_.still_ours() && output_.still_ours() && is_quiet(socket_.get());
  }

  std::optional<Bytes> ask(std::string_view request) const {
    std::optional<Bytes> reply =
        send_message(socket_.get(), request) ? receive_message(socket_.get()) : std::nullopt;
    if (reply)
      take_output();
    return reply;
  }

  /// What it has written to stderr since the last call.
  std::string take_output() const {
    std::string words = receive_arrived(output_.get());
    words.erase(words.find_last_not_of('\n') + 1);
    return words;
  }

private:
  /// Returns the compiler's end.
  static Descriptor connect(KeptDescriptor& own_end, Waiting waiting) {
    auto [near_end, far_end] = make_socket_pair(waiting);
    own_end.keep(std::move(near_end));
    return std::move(far_end);
  }

  KeptDescriptor socket_;
  KeptDescriptor output_;
};

/// More compilers than cores would only use memory. Two let a short build pass a long one.
size_t most_compilers() {
  return std::clamp(process_cores().count(), 2U, 32U);
}

class Pool {
public:
  using Lease = std::list<Compiler>::iterator;

  static Pool& instance() {
    static Pool* const pool = new Pool;
    return *pool;
  }

  Lease take() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return busy_.size() < capacity_; });
    while (!idle_.empty() && !idle_.front().can_take_request())
      idle_.pop_front();
    // Under the lock, so that no fork copies the compiler's end of the socket and hides its death.
    if (idle_.empty())
      idle_.emplace_front();
    busy_.splice(busy_.begin(), idle_, idle_.begin());
    return busy_.begin();
  }

  void give_back(Lease lease, bool reusable) {
    const std::lock_guard lock(mutex_);
    if (reusable)
      idle_.splice(idle_.begin(), busy_, lease);
    else
      busy_.erase(lease);
    returned_.notify_all();
  }

private:
  Pool() {
    on_fork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
            [] { instance().forget_parent(); });
  }

  /// A forked child closes its parent's sockets, and starts compilers of its own.
  void forget_parent() {
    idle_.clear();
    busy_.clear();
    // Its waiters do not exist in the child, so it can be neither used nor destroyed.
    std::construct_at(&returned_);
    mutex_.unlock();
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  std::list<Compiler> idle_;
  std::list<Compiler> busy_;
  const size_t capacity_ = most_compilers();
};

/// Not for a failure that names its own limit.
std::string with_note_on_limit(const std::string& reason) {
  const bool names_limit = reason.find("WEFT_BUILD_") != std::string::npos ||
                           reason.find("`ulimit") != std::string::npos;
  return names_limit ? reason : reason + note_on_memory_limit();
}

class BorrowedCompiler {
public:
  BorrowedCompiler() : lease_(Pool::instance().take()) {}
  ~BorrowedCompiler() { Pool::instance().give_back(lease_, answered_); }
  BorrowedCompiler(const BorrowedCompiler&) = delete;
  BorrowedCompiler& operator=(const BorrowedCompiler&) = delete;

  /// None if the compiler ended without saying why.
  std::optional<Bytes> ask(std::string_view request) {
    std::optional<Bytes> reply = lease_->ask(request);
    answered_ = reply.has_value();
    if (!answered_)
      if (const std::string reason = lease_->take_output(); !reason.empty())
        throw std::runtime_error(with_note_on_limit(reason));
    return reply;
  }

private:
  Pool::Lease lease_;
  bool answered_ = false;
};

} // namespace

Bytes ask_compiler(std::string_view request) {
  if (request.size() > max_message_size)
    throw std::length_error(fmt::format("the program and its headers are larger than the limit of "
                                        "{} MiB",
                                        max_message_size >> 20));
  for (int attempt = 0; attempt < 2; ++attempt)
    if (std::optional<Bytes> reply = BorrowedCompiler().ask(request))
      return std::move(*reply);
  const std::string limits = note_on_time_limit() + note_on_memory_limit();
  throw std::runtime_error("the compiler was killed twice" +
                           (limits.empty() ? "; the system may be out of memory" : limits));
}

} // namespace weft

#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace weft {

/// A thread that has had no work for this long ends. Otherwise it would keep the process alive when
/// the application's last thread has ended.
constexpr std::chrono::seconds longest_idleness{1};

/// Runs `function`, which must not throw, on a detached thread that takes none of the application's
/// asynchronous signals. `stack_bytes` may be 0 for the default. Throws std::system_error.
void start_thread(const char* name, size_t stack_bytes, std::function<void()> function);

enum class ThreadHandle : uintptr_t {};

/// The same, for a thread that the caller will join.
ThreadHandle start_joinable_thread(const char* name, size_t stack_bytes,
                                   std::function<void()> function);
void join_thread(ThreadHandle thread);

/// As the system's tools show it.
uint32_t thread_id();

/// Empty if it is unknown.
struct StackExtent {
  uintptr_t bottom = 0;
  uintptr_t top = 0;
};

/// The stack that the calling thread started on.
StackExtent own_stack();

/// Sleeps if `word` holds `seen`, until wake_sleepers(), or for `ns` if that is not 0. It may
/// return for no reason.
void sleep_on(const std::atomic<int32_t>& word, int32_t seen, uint64_t ns = 0);
void wake_sleepers(const std::atomic<int32_t>& word);

} // namespace weft

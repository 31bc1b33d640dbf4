// For a process that is Weft's own, and so may change what a guest must leave alone.
#pragma once

#include "support/os/descriptor.hpp"

#include <cstdint>
#include <string_view>

namespace weft {

/// False if the process was not given this descriptor. Programs that it starts do not get it.
bool adopt_descriptor(int number);

/// Drops what came from the application: descriptors after `last_descriptor` (on kernels without
/// close_range), ignored and blocked signals, and a working directory that would keep its file
/// system busy.
void start_afresh(int last_descriptor);

/// One heap that grows in large steps and keeps what is freed: fewer system calls and page faults.
void tune_allocator();

/// Lowers the limit, of which the notes in limits.hpp then say nothing.
void limit_own_data(uint64_t bytes);

class Timer {
public:
  Timer();

  void set(unsigned seconds) const;
  /// Returns true when it expires, or false when the other side of `socket` or the process behind
  /// the descriptor `process` has gone. That may be -1.
  bool wait(int socket, int process) const;

private:
  Descriptor timer_;
};

/// To stderr. Safe in a signal handler.
void write_unbuffered(std::string_view text);

/// Has a crash call `handler`, which must not return, instead of dumping core.
void on_crash(void (*handler)(const char* description, bool is_stack_overflow));

/// Lets a stack overflow on the calling thread be told apart from other crashes, and reported.
void watch_this_stack();

} // namespace weft

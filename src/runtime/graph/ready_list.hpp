#pragma once

namespace weft {

class Command;

/// Commands that can take their next step. One step often readies more, so they are taken in a
/// loop: recursion would overflow the stack on a long chain.
class ReadyList {
public:
  void push(Command& command);
  /// Advances every command, and those that become ready meanwhile.
  void run();
  /// Leaves the command to the loop that this thread is in, or else runs one.
  static void resume(Command& command);

  /// For a thread that is about to wait, perhaps in a callback inside a loop: empties that loop's
  /// list and keeps commands from being left to it.
  class Suspension {
  public:
    Suspension();
    Suspension(const Suspension&) = delete;
    ~Suspension();

  private:
    ReadyList* outer_;
  };

private:
  Command* first_ = nullptr;
  Command* last_ = nullptr;
};

} // namespace weft

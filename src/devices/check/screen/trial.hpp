#pragma once

#include "artifact/claim.hpp"
#include "devices/check/screen/binding.hpp"
#include "devices/check/screen/cores.hpp"

namespace weft::check {

/// Room for records and backups, which serves one launch after another.
class Scratch {
public:
  /// Loses its content if it grows. Throws std::bad_alloc.
  std::byte* reserve(uint64_t bytes);

private:
  Zeroed<std::byte> memory_;
  uint64_t size_ = 0;
};

/// One launch of a screen.
class Trial {
public:
  /// `may_suspect` is the code's.
  Trial(const LaunchPlan& plan, const Survey& survey, const Binding& binding, bool may_suspect);

  /// Those that run() takes, all of which it goes through at least once.
  uint64_t scratch_bytes() const { return scratch_bytes_; }

  /// If the screen suspects a fault, gives the claim that broke, and has left memory so that the
  /// launch can run again. Throws Error or std::bad_alloc.
  std::optional<BrokenClaim> run(const Executable& screen, Cores& cores, Scratch& scratch);

private:
  /// An area's places in the scratch.
  struct Room {
    const Area& area;
    uint64_t records = 0;
    std::optional<uint64_t> backup{};
  };

  uint64_t take(uint64_t bytes);
  std::span<uint32_t> records_of(const Room& room) const;
  Launch make_launch(std::vector<std::byte>& block) const;
  void prepare(const Room& room, Cores& cores) const;
  void undo(const Room& room) const;
  void mark_written(const Room& room) const;
  void add_to_footprint(const Room& room) const;

  const LaunchPlan& plan_;
  const Survey& survey_;
  const Binding& binding_;
  std::vector<Room> rooms_;
  uint64_t scratch_bytes_ = 0;
  std::byte* scratch_ = nullptr;
};

} // namespace weft::check

// The faults that `weft check` reports. The library appends them to the file that WEFT_CHECK names.
#pragma once

#include "artifact/launch.hpp"
#include "artifact/program_info.hpp"
#include "support/settings.hpp"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// What one work-item or one command did, and where.
struct Culprit {
  std::string action; ///< "read", "write", "atomic", "barrier", "division", "return"
  std::array<uint64_t, 3> global_id{};
  std::array<uint64_t, 3> local_id{};
  std::array<uint64_t, 3> group_id{};
  std::string file; ///< Empty if it is not known
  uint32_t line = 0;
  /// For a command, which has no ids: its kernel or its call, and "command 2 of queue 1".
  std::string command{};
  std::string position{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(action, global_id, local_id, group_id, file, line, command, position);
  }
};

/// The bytes that an access was aimed at.
struct Extent {
  MemorySpace space = MemorySpace::global;
  std::string name; ///< Of the argument or variable; empty if the pointer belongs to none
  int64_t offset = 0;
  uint64_t size = 0;
  uint64_t object_size = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(space, name, offset, size, object_size);
  }
};

struct Finding {
  enum class Kind : uint8_t {
    out_of_bounds,
    misaligned,
    read_only_write,
    uninitialised_read,
    data_race,
    command_race,
    host_race,
    barrier_divergence,
    division_by_zero,
    failed_call,
    mapped_use,
    released_use,
    wrong_device,
    leak,
  };

  Kind kind = Kind::failed_call;
  /// Findings of one kind with the same identity are one fault, and their counts add up.
  std::string identity;
  std::string message;
  uint64_t count = 1;

  // For a fault in a kernel:
  std::string kernel;
  uint32_t dimensions = 1;
  std::optional<Extent> extent;
  std::vector<Culprit> culprits; ///< Two for a race or a barrier, the later one first

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, identity, message, count, kernel, dimensions, extent, culprits);
  }
};

inline bool checking() {
  static const bool on = !settings().check.empty();
  return on;
}

/// `weft check --device gpu`, which checks the API's use and the bounds of accesses.
inline bool checking_on_card() {
  return checking() && !settings().inspecting();
}

/// Gives arguments that have no name, as in SPIR-V, one for reports.
void name_arguments(KernelInfo& kernel);

/// Does nothing unless checking().
void report(const Finding& finding) noexcept;

/// Leaves a mark without a finding, which tells a clean run from one that never used Weft.
void report_start() noexcept;
/// For a finding that cannot even be described.
void report_loss(const char* cause) noexcept;

/// The whole findings at the start of the file.
std::vector<Finding> read_findings(std::string_view bytes);

} // namespace weft

// A screen is a kernel's vectorised code, with the checks of `weft check` in it as claims. It only
// says whether a launch may have a fault. If so, the device undoes the launch and runs it on the
// fibers, which word the report. So a screen may suspect too much, but never too little.
#pragma once

#include "artifact/check_launch.hpp"
#include "artifact/reach.hpp"
#include "artifact/variant.hpp"

#include <optional>

namespace weft {

/// Memory that the kernel reaches, or the range of an index.
struct ScreenedObject {
  enum class Source : uint8_t {
    argument,            ///< A buffer, or local memory
    pointer_in_argument, ///< That of an image, or one in a struct
    program_variables,
    fixed, ///< A variable, a struct that is passed by value, or a row or member
  };

  Source source = Source::fixed;
  MemorySpace space = MemorySpace::global;
  uint32_t argument = 0;
  uint64_t place = 0;     ///< Of its pointer, in the argument block
  uint64_t size = 0;      ///< If it is fixed
  uint32_t granule = 16;  ///< Each access covers whole ones
  uint32_t alignment = 1; ///< The most that an access needs
  /// By CheckSite::Kind, up to atomic_write: none, or the line of all such accesses, which is empty
  /// if there are several.
  std::array<std::optional<SourceLine>, 4> uses{};

  bool has(CheckSite::Kind kind) const { return uses[static_cast<size_t>(kind)].has_value(); }
  bool is_changed() const {
    return has(CheckSite::Kind::write) || has(CheckSite::Kind::atomic_write);
  }
  bool has_atomics() const {
    return has(CheckSite::Kind::atomic_read) || has(CheckSite::Kind::atomic_write);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(source, space, argument, place, size, granule, alignment, uses);
  }
};

/// What the device must know of a kernel to ask for a screen.
struct Survey {
  std::string obstacle; ///< Why there can be none, as in "calls the host"
  std::vector<ScreenedObject> objects;
  std::vector<Term> terms;
  std::vector<Touch> touches; ///< Their `argument` is an object
  bool observes_groups = false;
  bool fences_global_memory = false; ///< With a barrier
  bool sees_order = false; ///< It uses the result of an atomic, so a second run may differ
  bool acquires = false;   ///< See CheckSite
  bool may_wait = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(obstacle, objects, terms, touches, observes_groups, fences_global_memory, sees_order,
            acquires, may_wait);
  }
};

/// What is known of an object in a launch, and so what is left to check.
struct ObjectPlan {
  /// What its records are for. Each includes those before it.
  enum class Watch : uint8_t {
    nothing,
    unwritten, ///< Reads of what nothing wrote
    uses,      ///< Noting how each granule was used
    writers,   ///< Races, where there are only plain writes
    races,
  };

  bool in_bounds = false;
  Watch watch = Watch::nothing;
  uint32_t granule = 0; ///< The bytes that a record stands for

  bool operator==(const ObjectPlan&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(in_bounds, watch, granule);
  }
};

struct ScreenRequest {
  bool is_survey = false; ///< KernelCode::survey is wanted, and no code
  bool bounds_only = false;
  Variant variant;
  std::vector<ObjectPlan> objects;

  bool operator==(const ScreenRequest&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(is_survey, bounds_only, variant, objects);
  }
};

} // namespace weft

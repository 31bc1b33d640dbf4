// What the runtime and PTX with bounds checks agree on, for `weft check --device gpu`.
//
// Such a kernel has more arguments after its own. The first points to the host's pinned memory: a
// BoundsRecord for each site, and then the first and last-plus-one address of all memory that the
// launch may reach, in order. The others are 64-bit integers: how many such ranges there are, at
// least one, and for each object that the host measures, how far into it its pointer points, and
// its size.
#pragma once

#include "artifact/check_launch.hpp"
#include "artifact/program_info.hpp"

namespace weft {

/// What a pointer can be derived from.
struct BoundedObject {
  enum class Kind : uint8_t {
    variable, ///< The only kind that the host does not measure
    argument,
    held_by_argument, ///< Its pointer lies in a struct or in an image's descriptor
    program_variables,
  };

  Kind kind = Kind::variable;
  MemorySpace space = MemorySpace::global;
  std::string name;
  uint64_t size = 0;     ///< Of a variable
  uint32_t argument = 0; ///< Its index
  uint32_t offset = 0;   ///< Of the pointer in the argument that holds it

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, space, name, size, argument, offset);
  }
};

struct BoundsSite {
  std::string action; ///< As in a Culprit
  uint32_t size = 0;  ///< Zero if it varies
  uint32_t alignment = 1;
  SourceLine line;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(action, size, alignment, line);
  }
};

struct BoundsInfo {
  std::vector<BoundedObject> objects;
  std::vector<BoundsSite> sites; ///< Without any, the kernel has only its own arguments
  bool searches = false;         ///< It needs the ranges

  template <class Archive>
  void serialize(Archive& archive) {
    archive(objects, sites, searches);
  }
};

/// One bad access at a site. It is written with one instruction, so that of the work-items that
/// write it, one wins whole.
struct alignas(16) BoundsRecord {
  static constexpr unsigned item_bits = 48;
  static constexpr uint64_t no_object = 0xffff;

  /// The work-item's linear global id, and above it the object's index plus one. Zero if there was
  /// no bad access.
  uint64_t who;
  int64_t offset; ///< In the object; without one, the address
};

/// Adds the arguments that the checks need.
void add_bounds_arguments(KernelInfo& kernel, const BoundsInfo& bounds);

} // namespace weft

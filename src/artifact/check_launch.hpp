// What the device of `weft check` and `weft debug` and its generated code agree on. The code is one
// function that runs one work-item, and calls the device to meet others and, if it is checked, for
// each access to memory.
#pragma once

#include "artifact/launch.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace weft {

struct SourceLine {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(file, line);
  }
};

/// A place in the code that calls the device. Those that meet others are numbered in an order in
/// which a work-item passes them, loops apart.
struct CheckSite {
  enum class Kind : uint8_t {
    read,
    write,
    atomic_read,
    atomic_write,
    atomic_update,
    division,
    barrier,
    sub_group_barrier,
    ballot,
    shuffle,
  };

  Kind kind = Kind::read;
  bool acquires = false; ///< An atomic that may order what follows after another work-item's work
  uint32_t size = 0;
  uint32_t alignment = 1;
  uint32_t line = 0; ///< In CheckCodeInfo::lines

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, acquires, size, alignment, line);
  }
};

/// What a pointer can be derived from, other than an argument.
struct CheckVariable {
  MemorySpace space = MemorySpace::private_memory;
  std::string name;
  uint64_t size = 0;
  uint64_t local_offset = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(space, name, size, local_offset);
  }
};

/// Objects are numbered: these, then the kernel's arguments, then CheckCodeInfo::variables.
enum CheckObject : uint32_t { unknown_object, printf_object, first_argument_object };

struct CheckCodeInfo {
  std::vector<SourceLine> lines; ///< The first is empty, for code without a line
  std::vector<CheckSite> sites;
  std::vector<CheckVariable> variables;
  uint64_t local_bytes = 0; ///< Before the local arguments
  bool compares_and_swaps = false;
  bool has_loop = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(lines, sites, variables, local_bytes, compares_and_swaps, has_loop);
  }
};

/// The memory that a barrier orders, as the bits of its operand. They are OpenCL C's.
enum Fence : uint8_t { local_fence = 1, global_fence = 2, image_fence = 4, every_fence = 7 };

struct CheckItem;

struct CheckHooks {
  /// For reads and atomics. Returns the address to use, which is harmless if the access is bad.
  void* (*access)(CheckItem*, uint32_t site, uint32_t object, std::byte* address);
  /// These three do the writing themselves, unless it is bad.
  void (*store)(CheckItem*, uint32_t site, uint32_t object, std::byte* address, const void* value);
  /// The read is the site after the write's.
  void (*copy)(CheckItem*, uint32_t site, uint32_t object, std::byte* address, uint32_t from_object,
               std::byte* from, uint64_t size);
  void (*fill)(CheckItem*, uint32_t site, uint32_t object, std::byte* address, uint32_t byte,
               uint64_t size);
  /// These three are called only for a fault, which the code has found by itself.
  void (*divide_by_zero)(CheckItem*, uint32_t site);
  void (*read_unwritten)(CheckItem*, uint32_t site, uint32_t object, std::byte* address);
  void (*leave_array)(CheckItem*, uint32_t site, uint32_t object, std::byte* address, int64_t index,
                      uint64_t length);
  /// A barrier or a sub-group's primitive, with that primitive's operands and result.
  uint32_t (*meet)(CheckItem*, uint32_t site, uint32_t value, uint32_t lane);
  uint32_t (*is_local)(CheckItem*, std::byte* address);
  uint32_t (*is_private)(CheckItem*, std::byte* address);
};

struct CheckGroup {
  Range range;
  Size3 groups{};
  Size3 id{};
  Size3 size{};
  std::byte* arguments = nullptr;
  std::byte* locals = nullptr;
  uint64_t program_variables = 0;
  uint64_t printf_buffer = 0;
  CheckHooks hooks{};
};

struct CheckItem {
  CheckGroup* group = nullptr;
  Size3 global_id{};
  Size3 local_id{};
  uint64_t lane = 0;
  std::byte* const* variables = nullptr; ///< The code sets it to the address of each
  uint8_t stop = 0; ///< Asks code that is checked and debugged for a breakpoint; the code clears it
};

using CheckEntry = void(CheckItem* item);

} // namespace weft

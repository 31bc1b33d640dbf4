#pragma once

#include "program.hpp"

namespace weft::random {

/// The objects of one launch on the host. It refuses what a kernel must not do: to leave an object,
/// to read what nothing wrote, and to race.
class Memory {
public:
  /// Accesses of one kind by several work-items give one result in any order, unless they are
  /// writes.
  enum Kind : uint8_t { none, read, write, first_atomic };

  struct Visitor {
    unsigned group = 0;
    unsigned item = 0;  ///< In the group
    unsigned epoch = 0; ///< The barriers that the group has passed
  };

  explicit Memory(const Program& program);

  void start_group(unsigned items);

  static Word address_of(unsigned object) { return Word{object + 1} << offset_bits; }
  const Object& object_of(Word pointer) const {
    return program_.objects[(pointer >> offset_bits) - 1];
  }
  /// None if that leaves the object.
  std::optional<Word> offset(Word pointer, __int128 bytes) const;

  /// The bytes to use, or null.
  uint8_t* access(Word pointer, unsigned size, unsigned alignment, unsigned kind, Visitor visitor);
  void copy_private(unsigned to, unsigned from, unsigned item);

  /// By object; of those that share a buffer, the first has it.
  std::vector<Bytes> take_contents() { return std::move(contents_); }

private:
  static constexpr unsigned offset_bits = 48;
  static constexpr unsigned several = ~0U;

  /// Who has used a byte since the last barrier of their group, and in the whole launch.
  struct History {
    Visitor last;
    uint8_t kind = none;
    uint8_t launch_kind = none;
    bool is_set = false;
    bool has_several_groups = false;

    bool allows(unsigned next, Visitor visitor);
  };

  const Program& program_;
  std::vector<Bytes> contents_;
  std::vector<std::vector<History>> histories_;
};

} // namespace weft::random

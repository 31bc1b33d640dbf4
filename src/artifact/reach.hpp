// Which bytes of its buffers each work-item of a kernel can touch, as formulas in the ids and the
// integer arguments. The compiler writes them down, and the runtime evaluates them for a launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// A comparison of two terms.
struct Test {
  enum class Relation : uint8_t { less, at_most, equal, unequal };

  uint32_t left = 0;
  uint32_t right = 0;
  Relation relation = Relation::less;
  bool is_signed = false;

  Test negated() const {
    constexpr std::array opposite{Relation::at_most, Relation::less, Relation::unequal,
                                  Relation::equal};
    return {right, left, opposite[static_cast<size_t>(relation)], is_signed};
  }
  bool operator==(const Test&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(left, right, relation, is_signed);
  }
};

/// An integer of `bits` bits, whose arithmetic wraps. It refers only to earlier terms.
struct Term {
  enum class Kind : uint8_t {
    unknown,
    constant, ///< `value`
    argument, ///< Number `value`
    // `value` is the dimension.
    global_id,
    local_id,
    group_id,
    global_offset,
    global_size,
    local_size,
    enqueued_local_size,
    num_groups,
    // Of both operands. Those that have a signed form take it if `is_signed`.
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_and,
    // Of the first operand.
    extend,
    truncate,
    choice,  ///< The first operand if `test` holds, or else the second; either without a test
    counter, ///< It starts at `test`'s left side, and grows by `value` while `test` holds for it
    element, ///< The index of the grid-stride loop
  };

  Kind kind = Kind::unknown;
  uint8_t bits = 64;
  bool is_signed = false;
  int64_t value = 0;
  std::array<uint32_t, 2> operands{};
  std::optional<Test> test{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, bits, is_signed, value, operands, test);
  }
};

/// One access to a buffer.
struct Touch {
  uint32_t argument = 0;
  uint32_t offset = 0; ///< A term, in bytes
  uint32_t size = 0;
  bool writes = false;
  std::vector<Test> guards; ///< They hold in every work-item that makes the access

  template <class Archive>
  void serialize(Archive& archive) {
    archive(argument, offset, size, writes, guards);
  }
};

/// `for (i = start; i < bound; i += step)`, where nothing else in the kernel looks at the range,
/// and no trip leaves anything to the next but in memory.
struct StrideLoop {
  Test first_test; ///< `start < bound`
  uint32_t step = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(first_test, step);
  }
};

/// What may be done with a kernel's launches in a chain. Each includes those before it.
enum class Liberty : uint8_t {
  none,
  replay, ///< It waits for nobody, so its end may be reported with a later launch's
  tile,   ///< `touches` lists all its dealings with global memory
  join,   ///< Its work-items have no dealings with each other
};

struct Reach {
  Liberty liberty = Liberty::none;
  std::string restriction; ///< Why it has no more, as in "has a barrier"
  uint32_t instructions = 0;
  std::vector<Term> terms;
  std::vector<Touch> touches;
  std::optional<StrideLoop> stride_loop;
  std::vector<uint32_t> steering; ///< The integer arguments on which all this depends

  template <class Archive>
  void serialize(Archive& archive) {
    archive(liberty, restriction, instructions, terms, touches, stride_loop, steering);
  }
};

} // namespace weft

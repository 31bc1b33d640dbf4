// The PTX of one kernel, as LLVM writes it, in a form that can be run.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace weft::ptx {

struct Type {
  char kind = 'b'; ///< b, u, s, f, or p for a predicate
  unsigned bits = 64;
  unsigned count = 1; ///< 2 for a pair in one register, as in .s16x2
};

/// A register's value plus a constant. Register 0 is always zero.
struct Operand {
  unsigned place = 0;
  uint64_t constant = 0;
};

/// The registers that have a value before a thread starts.
enum Special : unsigned {
  thread_id = 1,
  block_size = 4,
  block_id = 7,
  lane_id = 10,
  sink,
  first_free
};

struct Instruction {
  std::string name;
  std::vector<std::string> modifiers;
  std::vector<Type> types;
  Operand guard{0, 1};
  bool guard_is_negated = false;
  /// Several in each if it is a vector, or a list of labels.
  std::vector<std::vector<Operand>> operands;

  bool has(std::string_view modifier) const;
};

struct Parameter {
  uint64_t offset;
  uint64_t size;
};

struct Kernel {
  std::vector<Parameter> parameters;
  /// Also that of the functions that it calls. None of them recurses, so each has registers and a
  /// part of the stack of its own, and a call is a jump between copies (`copy to, from, size`).
  std::vector<Instruction> code;
  size_t start = 0;
  unsigned registers = first_free;
  uint64_t stack_bytes = 0;
  std::deque<std::vector<uint64_t>> constants;
};

/// Throws std::runtime_error.
Kernel parse(const std::string& text);

} // namespace weft::ptx

// A random kernel as a tree, which can be printed as OpenCL C, evaluated on the host, and cut down.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace weft::random {

enum class Space : uint8_t { none, global, constant, local, own, generic };

struct Type {
  enum Kind : uint8_t { signed_integer, unsigned_integer, floating };

  Kind kind = signed_integer;
  unsigned bits = 32;
  unsigned width = 1;
  Space space = Space::none; ///< Otherwise it is a pointer to scalars of this type

  bool is_signed() const { return kind == signed_integer; }
  bool is_integer() const { return kind != floating; }
  unsigned bytes() const { return bits / 8; }
  Type scalar() const { return {kind, bits}; }
  Type vector(unsigned count) const { return {kind, bits, count}; }
  Type as(Kind other) const { return {other, bits, width}; }
  Type pointer(Space to) const { return {kind, bits, 1, to}; }
  bool operator==(const Type&) const = default;
};

constexpr Type i32{Type::signed_integer, 32}, u32{Type::unsigned_integer, 32},
    i64{Type::signed_integer, 64}, u64{Type::unsigned_integer, 64}, u8{Type::unsigned_integer, 8},
    f32{Type::floating, 32}, f64{Type::floating, 64};

/// One component: an integer extended to 64 bits as its type says, or the bits of a float.
using Word = uint64_t;

enum class Op : uint8_t {
  // These are known by their `number`.
  constant,
  variable,
  query,   ///< A Query times 3, plus the dimension
  address, ///< Of an object's first element

  // Operators and functions whose operands have the type of the result.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  min,
  max,
  add_sat,
  sub_sat,
  hadd,
  rhadd,
  mul_hi,
  rotate,
  divide_then_test, ///< Divides even by zero, and only then sets the quotient aside
  negate,
  bit_not,
  clz,
  popcount,
  abs,
  sqrt,
  floor,
  fma,

  less,
  less_equal,
  equal,
  unequal,
  both,
  either,
  choose,  ///< `&&`, `||` and `?:`, on scalar conditions
  convert, ///< Also a pointer to another space or element
  convert_sat,
  reinterpret,
  compose,
  swizzle, ///< Four bits of `number` for each component
  offset,  ///< A pointer plus an index
  lies_in, ///< Whether a generic pointer is in the Space `number`
  load,    ///< If `number` is 1, a vector is read through a pointer to vectors
};

enum class Query : uint8_t {
  global_id,
  global_size,
  global_offset,
  local_id,
  local_size,
  group_id,
  num_groups,
  sub_group_local_id,
  sub_group_id,
  sub_group_size,
};

/// Unless it is 0, the printer moves the code into a function, and draws the details from this
/// seed. The code means the same either way.
using Call = uint32_t;

struct Expression {
  Op op = Op::constant;
  Type type;
  Word number = 0;
  std::vector<Expression> operands;
  /// Written so that it is defined for all operands: with unsigned arithmetic, a test of the
  /// divisor, a saturating conversion, or an index that wraps round its object.
  bool careful = false;
  Call call = 0;
};

enum class Action : uint8_t {
  assign,    ///< To the variable `number`
  store,     ///< A pointer and a value; `number` as for Op::load
  copy,      ///< The private array `form` to `number`, as a struct
  branch,    ///< Two blocks
  loop,      ///< A body and a step. If `form` is 1, the test comes last
  selection, ///< `switch`. The value v leads to the label `number + v`, if v < `form`
  scope,
  label, ///< `number`; it is `case form - 1` unless `form` is 0
  go_to,
  leave,
  next_trip,
  finish,
  barrier,
  collective, ///< A Collective `form` of a value and a lane, to the variable `number`
  atomic,     ///< An Atomic `form` on a pointer and a value; with C11's function if `number` is 1
  /// Those for whom a condition holds read a local counter, then draw from it. The variable
  /// `number` gets 1 if what they saw is possible, plus twice the number of draws.
  tickets,
  planted, ///< See plants.hpp
};

enum class Collective : uint8_t {
  group_sum,
  group_max,
  group_scan,
  group_broadcast,
  group_any,
  sum,
  min,
  scan,
  broadcast,
  all,
  // Any part of a sub-group may call these.
  shuffle,
  ballot,
  partial_sum,
  partial_scan,
  first,
};

enum class Atomic : uint8_t { add, subtract, min, max, bit_and, bit_or, bit_xor, add_by_swapping };

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Action action = Action::scope;
  unsigned number = 0;
  unsigned form = 0;
  std::vector<Expression> values{};
  std::vector<Block> blocks{};
  Call call = 0; ///< The statements that follow may go with it
};

struct Variable {
  Type type;
  bool is_argument = false;
  std::optional<Expression> initial;
};

struct Object {
  enum Passing : uint8_t { argument, declared, through_svm };

  Type element;
  Space space = Space::global;
  unsigned count = 0;
  Passing passing = argument;
  bool is_input = false;
  bool is_approximate = false; ///< Its floats need only be near the host's, and never change
  bool starts_zeroed = false;  ///< For a private array
  /// The elements before the `count` that are used. They make a buffer huge at no cost.
  uint64_t skipped = 0;
  std::optional<unsigned> same_as; ///< Another argument that gets the same buffer

  uint64_t bytes() const { return uint64_t{count} * element.bytes(); }
};

using Size3 = std::array<uint64_t, 3>;

struct Launch {
  unsigned dimensions = 1;
  Size3 global{1, 1, 1};
  Size3 local{1, 1, 1};
  Size3 offset{};
  bool names_local_size = true;
  std::vector<Word> arguments; ///< By variable
  unsigned repeats = 1;

  uint64_t items() const { return global[0] * global[1] * global[2]; }
};

constexpr unsigned largest_group = 256;

/// The culprits are the work-items whose linear id leaves `culprit` when divided by `period`.
struct Plant {
  unsigned fault = 0;
  unsigned period = 1;
  unsigned culprit = 0;
};

struct Program {
  uint32_t seed = 0;
  unsigned sub_group_size = 1;
  bool requires_sub_group_size = false;
  std::string options;
  std::optional<std::string> spirv_level; ///< If it goes through SPIR-V, Clang's -O option
  std::vector<Variable> variables;
  std::vector<Object> objects;
  Block body;
  std::vector<Launch> launches;
  std::optional<Plant> plant;
};

/// Parents come before their children.
void for_each_statement(Block& block, const std::function<void(Statement&)>& visit);
void for_each_expression(Expression& expression, const std::function<void(Expression&)>& visit);
/// Those of the initial values, then those of the body.
void for_each_expression(Program& program, const std::function<void(Expression&)>& visit);

/// What the body needs, directly or through an initial value.
struct Usage {
  std::vector<bool> variables;
  std::vector<bool> objects;
};
Usage usage_of(Program program);

using Bytes = std::vector<uint8_t>;

/// What a global or constant object holds before a launch.
Bytes initial_content(const Program& program, unsigned object);

} // namespace weft::random

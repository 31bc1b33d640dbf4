#include "generate.hpp"

#include "arithmetic.hpp"
#include "evaluate.hpp"
#include "statements.hpp"

#include "blocks.hpp"
#include <algorithm>
#include <bit>

namespace weft::random {
namespace {

constexpr unsigned most_items = 1024;
constexpr unsigned input_elements = 2048;

void choose_range(Builder& b, Launch& launch) {
  const unsigned dimensions = launch.dimensions;
  for (;;) {
    launch.local = {b.pick<uint64_t>({1, 2, 4, 5, 8, 12, 16, 16, 24, 32, 32, 33, 48, 64, 64, 128}),
                    dimensions > 1 ? b.pick<uint64_t>({1, 2, 2, 3, 4, 8}) : 1,
                    dimensions > 2 ? b.pick<uint64_t>({1, 2, 3}) : 1};
    for (size_t d = 0; d < dimensions; ++d) {
      const uint64_t groups =
          b.wishes.mergeable && d < 2
              ? b.between(4, b.wishes.independent && dimensions == 1 ? 12 : 5)
              : b.between(1, d == 0 ? std::max<int64_t>(3, 48 / launch.local[0]) : 2);
      launch.global[d] = launch.local[d] * groups + (b.chance(15) ? b.below(launch.local[d]) : 0);
    }
    if (launch.local[0] * launch.local[1] * launch.local[2] <= largest_group &&
        launch.items() <= (b.chance(80) ? most_items / 3 : most_items))
      break;
  }
  const unsigned offsets = b.below(b.wishes.mergeable ? 9 : 10);
  for (size_t d = 0; d < dimensions; ++d)
    launch.offset[d] = offsets < 6   ? 0
                       : offsets < 9 ? b.pick<uint64_t>({0, 3, 100, 0x7ffe'f000})
                                     : b.pick<uint64_t>({0x7fff'ffe0, 0xffff'ffeb, 0x3'0000'0005});
  launch.names_local_size = b.company != Company::alone || b.wishes.mergeable || b.chance(50);
}

void declare_ids(Builder& b) {
  const Type type = b.pick({i32, i32, i32, u32, u64, i64});
  const Launch& launch = b.program.launches[0];
  const auto declare = [&](Expression value) {
    return b.add_variable(type, converted(type, std::move(value)));
  };
  const auto flatten = [&](Query size, auto coordinate) {
    Expression flat = coordinate(launch.dimensions - 1),
               count = converted(type, query(size, launch.dimensions - 1));
    for (unsigned d = launch.dimensions - 1; d-- > 0;) {
      flat = binary(Op::add, binary(Op::multiply, std::move(flat), query(size, d)), coordinate(d));
      count = binary(Op::multiply, std::move(count), query(size, d));
    }
    return std::pair(declare(flat), declare(count));
  };
  for (unsigned d = 0; d < launch.dimensions; ++d)
    b.coordinates.push_back(
        declare(binary(Op::subtract, query(Query::global_id, d), query(Query::global_offset, d))));
  std::tie(b.id, b.items) =
      flatten(Query::global_size, [&](unsigned d) { return b.variable(b.coordinates[d]); });
  b.coordinates.push_back(b.id);
  if (b.company == Company::alone)
    return;
  std::tie(b.local_id, b.local_items) = flatten(
      Query::local_size, [&](unsigned d) { return converted(type, query(Query::local_id, d)); });
  b.coordinates.insert(b.coordinates.end(), {b.local_id, declare(query(Query::local_id))});
  if (b.chance(50))
    std::swap(b.coordinates.front(), b.coordinates.back());
}

void declare_inputs(Builder& b) {
  const auto add = [&](Object object) {
    object.is_input = true;
    b.readable.push_back(b.add_object(object));
  };
  add({.element = u32, .count = input_elements});
  add({.element = b.has_exact_floats && b.chance(30) ? f32 : b.integer_type(),
       .space = b.chance(15) ? Space::constant : Space::global,
       .count = input_elements});
  if (b.chance(15))
    add({.element = b.pick({u8, u32}),
         .space = Space::constant,
         .count = 16,
         .passing = Object::declared});
  const uint64_t skipped =
      b.wishes.huge_memory && b.chance(12) ? b.pick<uint64_t>({0x7fff'fc00, 0xa000'0000}) : 0;
  if (skipped != 0 || b.chance(8))
    add({.element = u8,
         .count = input_elements,
         .passing = skipped == 0 || b.chance(50) ? Object::through_svm : Object::argument,
         .skipped = skipped});
}

Outputs declare_outputs(Builder& b) {
  constexpr unsigned elements = most_items * Outputs::slots;
  Outputs outputs{.is_interleaved = b.chance(40)};
  const Type type = b.integer_type();
  outputs.buffers.push_back(b.add_object({.element = type, .count = elements}));
  outputs.buffers.push_back(b.add_object(
      b.chance(20) ? Object{.element = type, .count = elements, .same_as = outputs.buffers[0]}
                   : Object{.element = b.integer_type(), .count = elements}));
  outputs.results = b.add_object({.element = u64, .count = elements});
  outputs.totals =
      b.add_object({.element = b.pick({u32, u32, i32, u64}), .count = 8 * Outputs::bins});
  outputs.sums = b.add_object({.element = f32, .count = 2 * Outputs::bins});

  const bool has_pointers = b.chance(b.company >= Company::barriers ? 40 : 20);
  const auto element = [&] { return has_pointers ? u32 : b.integer_type(); };
  if (b.company >= Company::barriers)
    for (unsigned count = b.pick({1, 1, 2}); count > 0; --count)
      outputs.tiles.push_back(
          b.add_object({.element = element(),
                        .space = Space::local,
                        .count = largest_group,
                        .passing = b.chance(25) ? Object::argument : Object::declared}));
  Object array{.element = element(),
               .space = Space::own,
               .count = b.pick({4U, 8U, 8U, 12U, 40U, 80U}),
               .passing = Object::declared};
  for (unsigned count = b.pick({0, 0, 0, 1, 1, 2}); count > 0; --count) {
    array.starts_zeroed = b.chance(25);
    outputs.arrays.push_back(b.add_object(array));
  }
  if (has_pointers)
    for (const Space space :
         {outputs.tiles.empty() ? b.pick({Space::global, Space::own}) : Space::local,
          Space::generic})
      b.pointers.push_back(
          b.add_variable(u32.pointer(space), Expression{.type = u32.pointer(space)}));
  return outputs;
}

/// Under relaxed math the host can only say what is near, and that the bits must never change.
Statement approximate_store(Builder& b) {
  const unsigned input = b.add_object({.element = f32, .count = input_elements, .is_input = true});
  const unsigned output =
      b.add_object({.element = f32, .count = most_items, .is_approximate = true});
  Expression value = make(Op::load, f32, {b.element(input, b.variable(b.id))});
  for (unsigned count = b.between(1, 3); count > 0; --count)
    value = binary(b.pick({Op::divide, Op::divide, Op::multiply, Op::add}), std::move(value),
                   b.argument(i32, b.between(3, 50)));
  return {Action::store, 0, 0, {b.element(output, b.variable(b.id)), std::move(value)}};
}

void add_launches(Builder& b) {
  std::vector<Launch>& launches = b.program.launches;
  launches[0].repeats = b.wishes.repeats;
  if (b.wishes.hot) {
    launches.push_back(launches[0]);
    launches[0].repeats = 4;
    for (size_t index = 0; index < b.program.variables.size(); ++index)
      if (const Variable& variable = b.program.variables[index];
          variable.is_argument && variable.type.is_integer() && b.chance(30))
        launches[1].arguments[index] = wrapped(variable.type, launches[1].arguments[index] + 1);
  }
  for (unsigned count = b.wishes.many_launches ? 7 : 0; count > 0; --count) {
    launches.push_back(launches[0]);
    choose_range(b, launches.back());
  }
}

void remove(Block& block, const Statement* statement) {
  const auto found =
      std::ranges::find(block, statement, [](const Statement& each) { return &each; });
  if (found != block.end()) {
    *found = {.blocks = {{}}};
    return;
  }
  for (Statement& each : block)
    for (Block& inner : each.blocks)
      remove(inner, statement);
}

/// Each repair makes the program smaller or more careful, so they come to an end.
void repair(Program& program, const Undefined& undefined) {
  if (undefined.statement)
    return remove(program.body, undefined.statement);
  auto& expression = const_cast<Expression&>(*undefined.expression);
  const Op op = expression.op;
  const bool has_careful_form =
      op == Op::offset ? expression.operands[0].op == Op::address &&
                             program.objects[expression.operands[0].number].skipped == 0
                       : expression.type.is_integer() && (op == Op::negate || op == Op::convert ||
                                                          (op >= Op::add && op <= Op::remainder));
  if (has_careful_form && !expression.careful)
    expression.careful = true;
  else if (op == Op::variable)
    program.variables[expression.number].initial = Expression{.type = expression.type};
  else
    expression = {.type = expression.type};
}

void add_calls(Builder& b) {
  const auto call = [&](unsigned percent) {
    return b.chance(percent) ? static_cast<Call>(b.between(1, UINT32_MAX)) : 0;
  };
  const unsigned of_statements = b.pick({5, 15, 30}), of_expressions = b.pick({0, 2, 2, 5});
  for_each_statement(b.program.body, [&](Statement& statement) {
    statement.call = call(statement.blocks.empty() ? of_statements : 2 * of_statements);
  });
  for_each_expression(b.program,
                      [&](Expression& expression) { expression.call = call(of_expressions); });
}

} // namespace

Program generate(uint32_t seed, const Wishes& wishes) {
  Builder b(seed, wishes);
  b.company =
      b.pick({Company::alone, Company::alone, Company::alone, Company::local_ids, Company::barriers,
              Company::barriers, Company::sub_groups, Company::sub_groups});
  if (wishes.independent)
    b.company = b.pick({Company::alone, Company::alone, Company::local_ids});
  if (wishes.has_own_sub_groups) {
    b.company = Company::sub_groups;
    b.program.requires_sub_group_size = true;
    b.program.sub_group_size =
        wishes.sub_group_size >> b.below(std::bit_width(wishes.sub_group_size));
  }
  b.has_exact_floats = (!wishes.hot && !wishes.approximates) || b.chance(75);
  b.program.options = b.has_exact_floats ? "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt"
                                         : "-cl-std=CL3.0 -cl-fast-relaxed-math";
  b.program.launches[0].dimensions = b.pick({1, 1, 1, 1, 2, 2, 3});
  choose_range(b, b.program.launches[0]);
  declare_ids(b);
  declare_inputs(b);
  const Outputs outputs = declare_outputs(b);
  Expressions expressions(b);
  for (unsigned count = b.between(2, 4); count > 0; --count) {
    const Type type = b.values.empty() ? b.pick({u32, u32, u64}) : expressions.value_type();
    b.values.push_back(b.add_variable(type, constant(type, b.edge(type))));
  }
  b.program.body = Statements(b, outputs)
                       .body(b.between(2, wishes.many_launches || wishes.independent ? 5
                                          : b.chance(90)                             ? 9
                                                                                     : 20));
  if (!b.has_exact_floats)
    b.program.body.insert(b.program.body.begin(), approximate_store(b));
  if (wishes.blocks) {
    // Mostly alone, since a long kernel gets few parts.
    if (b.chance(70))
      b.program.body.clear();
    b.program.body.push_back({Action::scope, 0, 0, {}, {blocked_statements(b, most_items)}});
  }
  add_launches(b);

  for (;;) {
    try {
      for (const Launch& launch : b.program.launches)
        evaluate(b.program, launch);
      if (wishes.calls)
        add_calls(b);
      return b.program;
    } catch (const Undefined& undefined) {
      repair(b.program, undefined);
    }
  }
}

} // namespace weft::random

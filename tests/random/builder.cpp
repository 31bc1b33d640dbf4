#include "builder.hpp"

#include "arithmetic.hpp"
#include "work_item.hpp"

namespace weft::random {

Expression constant(Type type, Word value) {
  return {.type = type, .number = wrapped(type, value)};
}

Expression make(Op op, Type type, std::vector<Expression> operands, Word number) {
  return {op, type, number, std::move(operands)};
}

Expression binary(Op op, Expression first, Expression second) {
  const Type type = first.type;
  const Type result = op < Op::less ? type : type.width == 1 ? i32 : type.as(Type::signed_integer);
  return make(op, result, {std::move(first), converted(type, std::move(second))});
}

Expression binary(Op op, Expression first, int64_t second) {
  const Type type = first.type;
  return binary(op, std::move(first), constant(type, second));
}

Expression converted(Type type, Expression value) {
  return value.type == type ? value : make(Op::convert, type, {std::move(value)});
}

Expression query(Query which, unsigned dimension) {
  return make(Op::query, which < Query::sub_group_local_id ? u64 : u32, {},
              3 * static_cast<Word>(which) + dimension);
}

Statement assign(const Expression& variable, Expression value) {
  return {Action::assign,
          static_cast<unsigned>(variable.number),
          0,
          {converted(variable.type, std::move(value))}};
}

Statement store(Expression pointer, Expression value) {
  const Type type = pointer.type.scalar().vector(value.type.width);
  return {Action::store, 0, 0, {std::move(pointer), converted(type, std::move(value))}};
}

Statement only_if(Expression condition, Block block) {
  return {Action::branch, 0, 0, {std::move(condition)}, {std::move(block), {}}};
}

Statement counted(const Expression& counter, Expression end, Expression step, Block body) {
  return {Action::loop,
          0,
          0,
          {binary(Op::less, counter, std::move(end))},
          {std::move(body), {assign(counter, binary(Op::add, counter, std::move(step)))}}};
}

Builder::Builder(uint32_t seed, const Wishes& wishes)
    : program{.seed = seed, .sub_group_size = wishes.sub_group_size, .launches = {{}}},
      wishes(wishes), random_(seed) {}

Type Builder::integer_type() {
  return {pick({Type::signed_integer, Type::unsigned_integer}),
          pick({8U, 8U, 16U, 32U, 32U, 32U, 64U})};
}

Word Builder::edge(Type type) {
  if (!type.is_integer())
    return from_real(type, pick({0.0, -0.0, 1.0, -1.0, 0.5, 3.0, 7.25, 0.1, -1e-40, 255.5, 0x1p31,
                                 -0x1p31, 1e20}));
  const Word power = Word{1} << below(type.bits);
  const Word sign_bit = Word{1} << (type.bits - 1);
  return wrapped(type, pick<Word>({below(4), below(18), -below(9), power, power - 1, -power,
                                   3 * power, sign_bit + between(-9, 8), random_()}));
}

unsigned Builder::add_variable(Type type, std::optional<Expression> initial) {
  program.variables.push_back({.type = type, .initial = std::move(initial)});
  program.launches[0].arguments.push_back(0);
  return program.variables.size() - 1;
}

unsigned Builder::add_object(const Object& object) {
  program.objects.push_back(object);
  return program.objects.size() - 1;
}

Expression Builder::variable(unsigned index) const {
  return make(Op::variable, program.variables[index].type, {}, index);
}

Expression Builder::argument(Type type, Word value) {
  const unsigned index = add_variable(type, std::nullopt);
  program.variables[index].is_argument = true;
  program.launches[0].arguments[index] = wrapped(type, value);
  return variable(index);
}

Expression Builder::shared(Type type, Word value) {
  return chance(50) ? argument(type, value) : constant(type, value);
}

Expression Builder::element(unsigned object, Expression index) const {
  const Type type = program.objects[object].element.pointer(program.objects[object].space);
  return make(Op::offset, type, {make(Op::address, type, {}, object), std::move(index)});
}

std::optional<Word> Builder::sample(const Expression& expression) try {
  const Launch& launch = program.launches[0];
  const Size3 groups = group_counts(launch),
              group = id_in(groups, below(groups[0] * groups[1] * groups[2]));
  const Size3 size = size_of_group(launch, group);
  const unsigned item = below(size[0] * size[1] * size[2]);
  Memory memory(program);
  memory.start_group(item + 1);
  return WorkItem(program, launch, memory, group, id_in(size, item), {.item = item})
      .scalar(expression);
} catch (const Undefined&) {
  return std::nullopt;
}

} // namespace weft::random

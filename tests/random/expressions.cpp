#include "expressions.hpp"

#include "arithmetic.hpp"

#include <bit>

namespace weft::random {
namespace {

Expression choose(Expression condition, Expression yes, Expression no) {
  const Type type = yes.type;
  return make(Op::choose, type,
              {std::move(condition), std::move(yes), converted(type, std::move(no))});
}

Expression wrapping(Expression operation) {
  operation.careful = true;
  return operation;
}

} // namespace

Type Expressions::value_type() {
  const Type scalar =
      b_.has_exact_floats && b_.chance(14) ? b_.pick({f32, f32, f64}) : b_.integer_type();
  return b_.chance(12) ? scalar.vector(b_.pick({2U, 2U, 3U, 4U, 4U, 4U, 8U, 16U})) : scalar;
}

Expression Expressions::coordinate() {
  return b_.variable(b_.chance(60) ? b_.coordinates[0] : b_.pick(b_.coordinates));
}

Expression Expressions::near_an_end(Expression value) {
  const Type type = value.type;
  const Word end = b_.pick<Word>({0, Word{1} << (type.bits - 1)});
  const Word shift = end - b_.sample(value).value_or(0) + b_.between(-6, 5);
  return wrapping(binary(Op::add, std::move(value), b_.shared(type, shift)));
}

Expression Expressions::regular(unsigned depth) {
  if (depth == 0)
    return b_.chance(85) ? coordinate() : query(Query::global_id);
  Expression inner = regular(depth - 1);
  const Type type = inner.type;
  switch (b_.below(14)) {
  case 0:
  case 1:
  case 2:
    return converted(b_.integer_type(), std::move(inner));
  case 3:
    return near_an_end(std::move(inner));
  case 4:
    return binary(Op::bit_and, std::move(inner), b_.pick({1, 3, 3, 7, 15, 31, -2, -4, -16, 12}));
  case 5:
    return binary(b_.pick({Op::shift_left, Op::shift_right, Op::shift_right}), std::move(inner),
                  b_.chance(50) ? b_.between(1, 5) : type.bits - b_.between(1, 5));
  case 6:
    return binary(b_.pick({Op::add, Op::subtract, Op::bit_or, Op::bit_xor}), std::move(inner),
                  b_.counters.empty() || b_.chance(50) ? regular(b_.below(depth))
                                                       : b_.variable(b_.pick(b_.counters)));
  case 7:
    return binary(Op::subtract, b_.shared(type, b_.edge(type)), std::move(inner));
  case 8:
    return binary(b_.pick({Op::divide, Op::remainder, Op::min, Op::max, Op::sub_sat}),
                  std::move(inner), b_.shared(type, b_.between(1, 70)));
  case 9:
  case 10: { // The bits in which neighbours differ move to the top of a narrow type.
    const Type narrow{b_.pick({Type::signed_integer, Type::unsigned_integer}),
                      b_.pick({8U, 8U, 16U})};
    const unsigned count = b_.between(1, 4), place = narrow.bits - count - b_.below(2);
    Expression bits =
        binary(Op::bit_and, converted(i32, b_.chance(60) ? coordinate() : inner), (1 << count) - 1);
    bits = binary(Op::add, binary(Op::multiply, std::move(bits), 1 << place),
                  b_.below(1 << count) << place);
    return converted(narrow, std::move(bits));
  }
  default:
    return binary(b_.pick({Op::add, Op::add, Op::multiply, Op::multiply, Op::bit_and, Op::bit_or,
                           Op::bit_xor}),
                  std::move(inner), constant(type, b_.edge(type)));
  }
}

Expression Expressions::shared_value(Type type) {
  const unsigned kind = b_.below(4);
  if (kind == 0 && b_.company != Company::alone)
    return converted(type, query(b_.pick({Query::group_id, Query::group_id, Query::num_groups,
                                          Query::local_size}),
                                 b_.below(2)));
  if (kind == 1 && type.is_integer())
    return shared_load(type);
  return b_.argument(type, b_.edge(type));
}

Expression Expressions::shared_load(Type type) {
  const unsigned input = b_.readable[0];
  return converted(type, make(Op::load, b_.program.objects[input].element,
                              {b_.element(input, b_.shared(i32, b_.below(16)))}));
}

Expression Expressions::shared_condition() {
  return binary(Op::bit_and, shared_value(i32), b_.pick({1, 3, 7, 6}));
}

Expression Expressions::condition(unsigned depth) {
  const unsigned kind = b_.below(10);
  if (kind == 0)
    return shared_condition();
  if (kind == 1 && depth > 0)
    return make(b_.pick({Op::both, Op::either}), i32, {condition(depth - 1), condition(depth - 1)});
  if (kind == 2)
    return binary(Op::bit_and, value(u32, depth), b_.pick({1, 2, 3, 4}));
  const Op test = b_.pick({Op::less, Op::less, Op::less_equal, Op::equal, Op::unequal});
  if (kind < 5) {
    const Type type = value_type().scalar();
    return binary(test, value(type, depth), value(type, 0));
  }
  Expression id = regular(b_.pick({0, 0, 1, 2}));
  Expression bound = b_.shared(id.type, b_.sample(id).value_or(5));
  if (b_.chance(50))
    std::swap(id, bound);
  return binary(test, std::move(id), std::move(bound));
}

Expression Expressions::index_below(unsigned end, unsigned depth) {
  const Type type = b_.pick({i32, i32, i32, u32, u32, u64, i64});
  Expression index = converted(type, coordinate());
  if (b_.chance(30))
    index = binary(Op::multiply, std::move(index), b_.shared(type, b_.pick({2, 2, 3, 4, 5})));
  if (!b_.counters.empty() && b_.chance(70)) {
    Expression counter = b_.variable(b_.pick(b_.counters));
    index = b_.chance(30)
                ? counter
                : binary(Op::add, std::move(index),
                         binary(Op::multiply, std::move(counter), b_.pick({1, 1, 1, 2, 16})));
  }
  if (b_.chance(50))
    index = binary(Op::add, std::move(index), b_.between(0, 9));
  const auto last = [&] {
    return b_.shared(type, b_.chance(50) ? end - 1 : b_.below(std::min(end, 200U)));
  };
  switch (b_.below(end < 1024 ? 6 : 10)) {
  case 0:
    return binary(Op::bit_and, depth > 0 ? value(type, depth - 1) : index, std::bit_floor(end) - 1);
  case 1:
    return binary(Op::bit_and, converted(type, regular(b_.between(1, 3))), std::bit_floor(end) - 1);
  case 2:
    return binary(Op::remainder, std::move(index), b_.shared(type, 1 + b_.below(end)));
  case 3:
    return binary(Op::min,
                  binary(Op::max,
                         binary(Op::subtract, converted(i32, std::move(index)), b_.between(1, 4)),
                         0),
                  last());
  case 4:
    return binary(Op::min, std::move(index), last());
  case 5: {
    const Expression bound = last();
    return choose(binary(Op::less, bound, index), binary(Op::remainder, index, end), index);
  }
  case 6:
    return binary(Op::subtract, constant(type, end - 1), std::move(index));
  default:
    return index;
  }
}

Expression Expressions::pointer_into(unsigned object, unsigned room, unsigned depth) {
  const Object of = b_.program.objects[object];
  Expression index = index_below(of.count > room ? of.count - room + 1 : 1, depth);
  if (of.skipped != 0) {
    const Type type = b_.pick({u32, u32, u64, i64});
    index = binary(Op::add, b_.shared(type, of.skipped), std::move(index));
  }
  return b_.element(object, std::move(index));
}

GuardedPointer Expressions::far_pointer(unsigned object) {
  const Object of = b_.program.objects[object];
  Expression far = b_.chance(60)
                       ? near_an_end(converted(b_.pick({i32, i32, u32}), regular(b_.below(2))))
                       : regular(b_.between(1, 3));
  const Word target = of.skipped + b_.below(of.count);
  Expression index;
  switch (b_.below(5)) {
  case 0: // It wraps in its own type.
    far = binary(Op::multiply, converted(u32, coordinate()),
                 b_.pick<int64_t>({1 << 30, 1 << 29, 1U << 31, (1 << 28) + 1, -1}));
    [[fallthrough]];
  case 1:
    far = converted(far.type.bits < 32 || of.skipped != 0 ? u32 : far.type, far);
    index = binary(Op::add, far, b_.shared(far.type, target - b_.sample(far).value_or(0)));
    break;
  case 2: { // Each of its terms is huge.
    const Expression row = binary(Op::add, converted(i32, binary(Op::bit_and, value(u32, 1), 3)),
                                  b_.shared(i32, b_.pick({5'000'000, -9'000'000, INT32_MAX - 3})));
    far = binary(Op::multiply, converted(i64, row), b_.pick({2, 16, 1024}));
    index = binary(Op::add, far, b_.argument(i64, target - b_.sample(far).value_or(0)));
    break;
  }
  case 3: { // Its sum overflows for the first lanes, which the guard turns away.
    const Expression x = converted(i32, coordinate());
    const int64_t first = b_.between(1, 21), part = b_.between(100, 1 << 30);
    far = binary(Op::add, binary(Op::subtract, b_.argument(i32, part), x),
                 b_.argument(i32, INT32_MAX - part + first));
    index = binary(Op::subtract, converted(b_.pick({i32, i64}), far),
                   b_.argument(i32, INT32_MAX - of.count + 1));
    return {make(Op::both, i32,
                 {binary(Op::less_equal, b_.shared(i32, first), x), binary(Op::less, x, of.count)}),
            b_.element(object, of.skipped != 0 ? binary(Op::add, converted(i64, index), of.skipped)
                                               : index)};
  }
  default:
    far = converted(i64, far);
    index = binary(Op::add, far, b_.shared(i64, target - b_.sample(far).value_or(0)));
  }
  const Type wrapping_type = index.type.as(Type::unsigned_integer);
  return {binary(Op::less, binary(Op::subtract, converted(wrapping_type, index), of.skipped),
                 b_.shared(wrapping_type, of.count)),
          b_.element(object, index)};
}

Expression Expressions::pointer(Type type) {
  std::vector<Expression> choices;
  const auto suits = [&](Space space) {
    return space == type.space || (type.space == Space::generic && space != Space::constant);
  };
  for (const unsigned object : b_.readable) {
    const Object of = b_.program.objects[object];
    if (suits(of.space) && of.element == type.scalar() && of.count >= 8)
      choices.push_back(b_.chance(30) && of.skipped == 0 ? b_.element(object, constant(i32, 0))
                                                         : pointer_into(object, 8, 0));
  }
  for (const unsigned other : b_.pointers)
    if (suits(b_.program.variables[other].type.space))
      choices.insert(choices.end(), 2, b_.variable(other));
  const auto one = [&] {
    return choices.empty() || b_.chance(20) ? Expression{.type = type}
                                            : converted(type, b_.pick(choices));
  };
  return b_.chance(70) ? choose(condition(0), one(), one()) : one();
}

Expression Expressions::load(Type type, unsigned depth) {
  if (!b_.pointers.empty() && type.width == 1 && b_.chance(35)) {
    const Expression pointer = b_.variable(b_.pick(b_.pointers));
    if (pointer.type.space == Space::generic && b_.chance(25))
      return converted(type,
                       make(Op::lies_in, i32, {pointer},
                            static_cast<Word>(b_.pick({Space::global, Space::local, Space::own}))));
    const Expression element =
        make(Op::offset, pointer.type, {pointer, binary(Op::bit_and, value(i32, 0), 7)});
    return choose(binary(Op::unequal, pointer, {.type = pointer.type}),
                  converted(type, make(Op::load, pointer.type.scalar(), {element})), leaf(type));
  }
  const unsigned object = b_.pick(b_.readable);
  const Object of = b_.program.objects[object];
  if (type.width == 1 && b_.chance(25)) {
    GuardedPointer far = far_pointer(object);
    return choose(std::move(far.guard),
                  converted(type, make(Op::load, of.element, {std::move(far.pointer)})),
                  leaf(type));
  }
  if (b_.chance(15) && of.skipped == 0 && type.width != 3) { // Through a pointer of another type.
    const Type other = (type.is_integer() ? type : u8).vector(type.width);
    const unsigned steps = std::max(1U, other.bytes() * other.width / of.element.bytes());
    if (other.bytes() * other.width <= 16 && steps <= of.count) {
      const Expression place =
          b_.element(object, binary(Op::multiply, index_below(of.count / steps, depth), steps));
      return converted(type, make(Op::load, other, {converted(other.pointer(of.space), place)}, 1));
    }
  }
  return converted(type, make(Op::load, of.element.vector(type.width),
                              {pointer_into(object, type.width, depth)}));
}

Expression Expressions::leaf(Type type) {
  std::vector<unsigned> variables = b_.values;
  variables.insert(variables.end(), b_.counters.begin(), b_.counters.end());
  std::erase_if(variables,
                [&](unsigned each) { return b_.program.variables[each].type.width != type.width; });
  const unsigned kind = b_.below(10);
  if (kind < 5 && !variables.empty())
    return converted(type, b_.variable(b_.pick(variables)));
  if (type.width > 1 || kind == 5)
    return constant(type, b_.edge(type));
  return kind == 6 ? shared_value(type) : converted(type, regular(b_.below(5)));
}

Expression Expressions::integer_operation(Type type, unsigned depth) {
  if (b_.chance(12))
    return make(b_.pick({Op::negate, Op::bit_not, Op::bit_not, Op::clz, Op::popcount, Op::abs}),
                type, {value(type, depth)});
  Op op = b_.chance(75)
              ? b_.pick({Op::add, Op::add, Op::subtract, Op::multiply, Op::bit_and, Op::bit_or,
                         Op::bit_xor, Op::bit_xor, Op::shift_left, Op::shift_right})
              : b_.pick({Op::divide, Op::remainder, Op::divide_then_test, Op::min, Op::max,
                         Op::add_sat, Op::sub_sat, Op::hadd, Op::rhadd, Op::mul_hi, Op::rotate});
  if (op == Op::divide_then_test && !type.is_signed() && type.width == 1 &&
      b_.wishes.divides_by_zero)
    return binary(op, value(type, depth), binary(Op::bit_and, value(type, 0), 3));
  op = op == Op::divide_then_test ? Op::divide : op;
  return binary(op, value(type, depth), value(type, b_.below(depth + 1)));
}

Expression Expressions::real_operation(Type type, unsigned depth) {
  if (b_.chance(20))
    return make(b_.pick({Op::negate, Op::abs, Op::floor}), type, {value(type, depth)});
  if (b_.chance(10))
    return make(Op::sqrt, type, {make(Op::abs, type, {value(type, depth)})});
  if (b_.chance(10))
    return make(Op::fma, type, {value(type, depth), value(type, 0), value(type, 0)});
  return binary(b_.pick({Op::add, Op::subtract, Op::multiply, Op::divide, Op::min, Op::max}),
                value(type, depth), value(type, b_.below(depth + 1)));
}

Expression Expressions::change_of_form(Type type, unsigned depth) {
  const Type other = value_type().vector(type.width);
  const unsigned bits = type.bits * type.width;
  switch (b_.below(6)) {
  case 0:
    if (type.is_integer())
      return make(Op::convert_sat, type, {value(other, depth)});
    break;
  case 1:
    if (type.is_integer() && type.width != 3 && bits >= other.bits && bits / other.bits <= 16)
      return make(Op::reinterpret, type, {value(other.vector(bits / other.bits), depth)});
    break;
  case 2: {
    std::vector<unsigned> vectors = b_.values;
    std::erase_if(vectors,
                  [&](unsigned each) { return b_.program.variables[each].type.width == 1; });
    if (vectors.empty())
      break;
    const Expression whole = b_.variable(b_.pick(vectors));
    Word components = 0;
    for (unsigned component = 0; component < type.width; ++component)
      components |= b_.below(whole.type.width) << 4 * component;
    return converted(type, make(Op::swizzle, whole.type.vector(type.width), {whole}, components));
  }
  case 3:
    return converted(type,
                     binary(b_.pick({Op::less, Op::equal}), value(other, depth), value(other, 0)));
  case 4:
    if (type.width > 1 && type.width <= 4) {
      Expression whole = make(Op::compose, type, {});
      for (unsigned component = 0; component < type.width; ++component)
        whole.operands.push_back(value(type.scalar(), b_.below(depth + 1)));
      return whole;
    }
    break;
  default:
    break;
  }
  return converted(type, value(other, depth));
}

Expression Expressions::value(Type type, unsigned depth) {
  if (depth == 0)
    return leaf(type);
  const unsigned kind = b_.below(20);
  if (kind < 5)
    return load(type, depth - 1);
  if (kind < 8)
    return change_of_form(type, depth - 1);
  if (kind < 10)
    return choose(condition(depth - 1), value(type, depth - 1), value(type, 0));
  if (kind < 12 && type.width == 1)
    return converted(type, regular(b_.between(2, 6)));
  return type.is_integer() ? integer_operation(type, depth - 1) : real_operation(type, depth - 1);
}

} // namespace weft::random

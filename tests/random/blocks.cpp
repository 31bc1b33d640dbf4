#include "blocks.hpp"

#include "expressions.hpp"

namespace weft::random {
namespace {

constexpr unsigned results_per_item = 32;

class Blocks {
public:
  Blocks(Builder& builder, unsigned most_items)
      : b_(builder), e_(builder),
        type_(b_.pick({u32, u32, u32, u64, Type{Type::unsigned_integer, 16}})),
        input_(b_.add_object({.element = type_, .count = most_items * 20, .is_input = true})),
        output_(b_.add_object({.element = type_, .count = most_items * results_per_item})),
        id_(converted(i32, b_.variable(b_.id))) {}

  Block make_one() {
    const unsigned kind = b_.below(10);
    if (kind < 4)
      add_records();
    else if (kind < 7)
      add_sums();
    else if (kind < 9)
      add_stencil();
    else
      add_count();
    return b_.chance(25) ? Block{only_if(e_.condition(0), block_)} : block_;
  }

private:
  Expression fresh(Type type) { return b_.variable(b_.add_variable(type, constant(type, 0))); }

  Expression load(Expression index, unsigned width = 1) const {
    return make(Op::load, type_.vector(width), {b_.element(input_, std::move(index))});
  }

  Expression coordinate() { return converted(i32, b_.variable(b_.pick(b_.coordinates))); }

  void put(unsigned slot, Expression value) {
    const Expression plane = binary(Op::multiply, converted(i32, b_.variable(b_.items)), slot);
    block_.push_back(store(b_.element(output_, binary(Op::add, id_, plane)), std::move(value)));
  }

  void repeat(const Expression& counter, Block body) {
    block_.push_back(
        counted(counter, b_.shared(i32, b_.below(4)), constant(i32, 1), std::move(body)));
  }

  Expression record(unsigned width, const Expression& offset) {
    const Type type = type_.vector(width);
    const unsigned kind = b_.below(6);
    if (kind < 3)
      return load(binary(Op::multiply, binary(Op::add, id_, offset), width), width);
    if (kind == 3)
      return load(offset, width);
    return make(Op::compose, type,
                std::vector(width, kind == 4 ? load(offset) : converted(type_, coordinate())));
  }

  void add_records() {
    const unsigned width = b_.pick({2, 4, 4, 8, 16});
    const Expression value = fresh(type_.vector(width)), counter = fresh(i32);
    const auto step = [&] {
      Expression next = binary(b_.pick({Op::add, Op::multiply, Op::bit_xor, Op::max}), value,
                               record(width, counter));
      if (b_.chance(15))
        next =
            make(Op::swizzle, next.type, {next}, 0x0123'4567'0123'4567 & ~0ULL / 15 * (width - 1));
      const Statement assignment = assign(value, std::move(next));
      return b_.chance(15) ? only_if(e_.condition(0), {assignment}) : assignment;
    };
    block_.push_back(assign(value, record(width, counter)));
    block_.push_back(step());
    if (b_.chance(60))
      repeat(counter, {step(), step()});
    block_.push_back(store(b_.element(output_, binary(Op::multiply, id_, width)), value));
  }

  void add_sums() {
    const unsigned rows = b_.between(1, 5), columns = b_.between(1, 6);
    const Expression counter = fresh(i32), row = coordinate(), column = coordinate();
    const auto factor = [&](const Expression& start, unsigned index) {
      return load(binary(Op::add, binary(Op::add, start, counter), index * 100));
    };
    std::vector<Expression> sums;
    Block body;
    for (unsigned index = 0; index < rows * columns; ++index) {
      const Expression sum = sums.emplace_back(fresh(type_));
      const Expression before = b_.chance(5) ? binary(Op::bit_xor, sum, b_.pick(sums)) : sum;
      body.push_back(assign(sum, binary(Op::add, before,
                                        binary(Op::multiply, factor(row, index / columns),
                                               factor(column, index % columns)))));
    }
    repeat(counter, std::move(body));
    for (unsigned slot = 0; slot < sums.size(); ++slot)
      put(slot, sums[slot]);
  }

  void add_stencil() {
    const Expression length = b_.shared(i32, b_.pick({5, 32, 40, 70, 128}));
    const Expression x = binary(Op::remainder, id_, length), y = binary(Op::divide, id_, length);
    for (unsigned slot = b_.between(1, 4); slot-- > 0;) {
      const Expression moved = binary(Op::add, x, b_.between(-3, 3));
      const Expression low =
          b_.chance(50)
              ? binary(Op::max, moved, 0)
              : make(Op::choose, i32,
                     {binary(Op::less, moved, 0), make(Op::bit_not, i32, {moved}), moved});
      const Expression inside = binary(Op::min, low, binary(Op::subtract, length, 1));
      put(slot, load(binary(Op::add, binary(Op::multiply, y, length), inside)));
    }
  }

  void add_count() {
    const Expression state = fresh(u64), count = fresh(b_.pick({u32, u64}));
    block_.push_back(assign(state, load(id_)));
    block_.push_back(counted(
        count, b_.shared(count.type, 40), constant(count.type, 1),
        {assign(state, binary(Op::add, binary(Op::multiply, state, 0x5851'f42d'4c95'7f2d), 1)),
         only_if(binary(Op::less, state, int64_t{1} << 61), {{Action::leave}})}));
    put(0, count);
  }

  Builder& b_;
  Expressions e_;
  Type type_;
  unsigned input_;
  unsigned output_;
  Expression id_;
  Block block_;
};

} // namespace

Block blocked_statements(Builder& builder, unsigned most_items) {
  return Blocks(builder, most_items).make_one();
}

} // namespace weft::random

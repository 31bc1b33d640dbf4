#include "statements.hpp"

#include "arithmetic.hpp"

#include <utility>

namespace weft::random {
namespace {

constexpr unsigned deepest_nest = 3;

const Statement barrier{.action = Action::barrier};

/// Mixes a value into a variable, so that later assignments do not hide it.
Statement mix(const Expression& variable, Expression value) {
  return assign(variable, binary(variable.type.is_integer() ? Op::bit_xor : Op::add, variable,
                                 std::move(value)));
}

} // namespace

Statements::Place Statements::inside(Place place, bool is_shared) {
  ++place.depth;
  place.has_whole_group &= is_shared;
  place.has_whole_sub_groups &= is_shared;
  return place;
}

Expression Statements::own_element(unsigned buffer, unsigned slot) {
  const Expression id = b_.variable(b_.id);
  return b_.element(buffer,
                    outputs_.is_interleaved
                        ? binary(Op::add, binary(Op::multiply, id, Outputs::slots), slot)
                        : binary(Op::add, binary(Op::multiply, b_.variable(b_.items), slot), id));
}

Statement Statements::assignment() {
  if (!b_.pointers.empty() && b_.chance(25)) {
    const Expression pointer = b_.variable(b_.pick(b_.pointers));
    return assign(pointer, e_.pointer(pointer.type));
  }
  const Expression variable = b_.variable(b_.pick(b_.values));
  Expression value = e_.value(variable.type, b_.between(1, 3));
  return b_.chance(70) ? mix(variable, std::move(value)) : assign(variable, std::move(value));
}

void Statements::add_store(Block& to) {
  const unsigned buffer = b_.pick(outputs_.buffers), slot = b_.below(Outputs::slots);
  const Type type = b_.program.objects[buffer].element;
  const unsigned kind = b_.below(10);
  if (kind < 3 && !outputs_.arrays.empty()) {
    const unsigned array = b_.pick(outputs_.arrays), width = b_.pick({1, 1, 1, 2, 4});
    if (const unsigned other = b_.pick(outputs_.arrays); other != array && b_.chance(30))
      to.push_back({Action::copy, array, other});
    else
      to.push_back(store(e_.pointer_into(array, width, 1),
                         e_.value(b_.program.objects[array].element.vector(width), 1)));
  } else if (kind == 3 && outputs_.is_interleaved) {
    const unsigned width = b_.pick({2, 3, 4, 8});
    to.push_back(store(own_element(buffer, b_.below(Outputs::slots - width + 1)),
                       e_.value(type.vector(width), 2)));
  } else if (kind == 4) {
    const GuardedPointer far = e_.far_pointer(buffer);
    to.push_back(only_if(far.guard, {store(far.pointer, e_.value(type, 1))}));
  } else if (kind == 5) {
    to.push_back(store(own_element(outputs_.results, Outputs::slots - 1 - slot % 2),
                       e_.regular(b_.between(1, 4))));
  } else if (kind < 8) { // It may read what it has just written, perhaps by another argument.
    const unsigned other = b_.pick(outputs_.buffers);
    const Expression before =
        make(Op::load, b_.program.objects[other].element, {own_element(other, slot)});
    to.push_back(store(own_element(buffer, slot), binary(Op::bit_xor, e_.value(type, 1), before)));
    to.push_back(
        store(own_element(buffer, (slot + 1) % Outputs::slots), binary(Op::bit_xor, before, 1)));
  } else {
    for (unsigned next = slot,
                  end = std::min<unsigned>(slot + b_.pick({1, 1, 2, 3}), Outputs::slots);
         next < end; ++next)
      to.push_back(store(own_element(buffer, next), e_.value(type, b_.below(3))));
  }
}

Statement Statements::atomic() {
  const Expression bin = binary(
      Op::bit_and, b_.chance(40) ? e_.shared_value(u32) : e_.value(u32, 0), Outputs::bins - 1);
  if (b_.has_exact_floats && b_.chance(20)) {
    const bool is_tiny = b_.chance(60);
    const Expression small = binary(Op::bit_and, e_.value(u32, 1), 15);
    return {Action::atomic,
            1,
            static_cast<unsigned>(Atomic::add),
            {b_.element(outputs_.sums, binary(Op::add, bin, is_tiny ? 0 : Outputs::bins)),
             is_tiny ? make(Op::reinterpret, f32, {small}) : converted(f32, small)}};
  }
  const unsigned form =
      b_.chance(30) ? static_cast<unsigned>(Atomic::add_by_swapping) : b_.below(7);
  return {Action::atomic,
          b_.chance(50),
          form,
          {b_.element(outputs_.totals, binary(Op::add, bin, form * Outputs::bins)),
           e_.value(b_.program.objects[outputs_.totals].element, 1)}};
}

Statement Statements::jump(const Place& place) {
  std::vector<Statement> jumps;
  if (place.may_leave)
    jumps.push_back({Action::leave});
  if (place.may_repeat)
    jumps.push_back({Action::next_trip});
  for (const unsigned label : place.labels)
    jumps.push_back({Action::go_to, label});
  if (b_.company < Company::barriers && b_.chance(30))
    jumps.push_back({Action::finish});
  if (jumps.empty())
    return assignment();
  Block taken{b_.pick(jumps)};
  if (b_.chance(40))
    taken.insert(taken.begin(), assignment());
  return only_if(e_.condition(1), std::move(taken));
}

Statement Statements::branch(const Place& place) {
  const bool is_shared = b_.chance(b_.company >= Company::barriers ? 35 : 10);
  Place inner = inside(place, is_shared);
  Expression condition = is_shared ? e_.shared_condition() : e_.condition(1);
  if (b_.company == Company::sub_groups && b_.chance(20)) {
    condition = binary(Op::bit_and, query(Query::sub_group_id), 1);
    inner.has_whole_group = false;
    inner.has_whole_sub_groups = place.has_whole_sub_groups;
  }
  Statement statement = only_if(std::move(condition), block(inner, b_.between(1, 3)));
  if (b_.chance(40))
    statement.blocks[1] = block(inner, b_.between(1, 2));
  return statement;
}

void Statements::add_loop(Block& to, const Place& place) {
  const Type type = b_.pick({i32, i32, i32, u32, u64, u8});
  const Expression counter = b_.variable(b_.add_variable(type, constant(type, 0)));
  Expression start = constant(type, 0), step = constant(type, 1),
             end = b_.shared(type, b_.below(7));
  bool is_shared = true;
  const unsigned kind = b_.below(10);
  if (kind < 3) {
    end = binary(Op::bit_and, e_.value(type, 1), b_.pick({3, 7}));
    is_shared = false;
  } else if (kind < 5 && type != u8) { // Neighbours count together, as in a grid-stride loop.
    const Expression stride = b_.shared(type, b_.between(50, 200));
    start = converted(type, b_.variable(b_.pick(b_.coordinates)));
    step = stride;
    is_shared = b_.chance(40);
    end = is_shared ? binary(Op::add, start, binary(Op::multiply, stride, 3))
                    : b_.shared(type, b_.between(1, 500));
  }
  Place inner = inside(place, is_shared);
  inner.may_jump |= b_.chance(b_.company >= Company::barriers ? 30 : 60);
  inner.may_leave = inner.may_repeat = inner.may_jump;
  b_.counters.push_back(counter.number);
  Statement loop =
      counted(counter, std::move(end), std::move(step), block(inner, b_.between(1, 4)));
  b_.counters.pop_back();
  loop.form = b_.chance(25);
  to.insert(to.end(), {assign(counter, std::move(start)), std::move(loop)});
  if (const Expression variable = b_.variable(b_.pick(b_.values));
      variable.type.width == 1 && b_.chance(40))
    to.push_back(mix(variable, counter));
}

/// A long loop whose trips hand on only a total, and some of which store.
void Statements::add_walk(Block& to) {
  const Type type = b_.pick({i32, i32, u32, u64});
  const Type kept = b_.has_exact_floats && b_.chance(30) ? f32 : b_.integer_type();
  const Expression counter = b_.variable(b_.add_variable(type, constant(type, 0)));
  const Expression total = b_.variable(b_.add_variable(kept, constant(kept, 0)));
  const Expression longest = b_.shared(type, b_.pick({7, 31, 31, 63, 255}));
  Expression end = b_.chance(50) ? binary(Op::bit_and, e_.value(type, 1), longest) : longest;
  to.push_back(assign(counter, constant(type, b_.pick({0, 0, 1, 5}))));

  b_.counters.push_back(counter.number);
  const auto term = [&](Type of) {
    const Expression mixed =
        binary(Op::bit_xor, converted(u32, counter), e_.value(u32, b_.below(2)));
    return converted(of, binary(Op::bit_and, mixed, 0xffff));
  };
  Block body;
  if (b_.chance(70))
    body.push_back(assign(
        total,
        kept.is_integer()
            ? binary(Op::bit_xor,
                     binary(Op::multiply, converted(kept.as(Type::unsigned_integer), total), 3),
                     term(kept))
            : binary(Op::add, total, binary(Op::multiply, term(kept), term(kept)))));
  if (body.empty() || b_.chance(50)) {
    const unsigned buffer = b_.pick(outputs_.buffers);
    const Type element = b_.program.objects[buffer].element;
    Expression place = own_element(buffer, 0);
    Expression& index = place.operands.back();
    index = binary(Op::add, converted(type, index),
                   outputs_.is_interleaved ? counter
                                           : binary(Op::multiply, counter, b_.variable(b_.items)));
    const Expression before = b_.chance(50) ? make(Op::load, element, {place}) : term(element);
    body.push_back(only_if(binary(Op::less, counter, Outputs::slots),
                           {store(place, binary(Op::bit_xor, before, term(element)))}));
  }
  b_.counters.pop_back();
  to.push_back(
      counted(counter, std::move(end), constant(type, b_.pick({1, 1, 1, 2, 3})), std::move(body)));
  to.push_back(mix(b_.variable(b_.values[0]),
                   kept.is_integer() ? total : make(Op::reinterpret, u32, {total})));
}

/// A loop that only computes, until its value is small or it has had enough trips.
void Statements::add_orbit(Block& to) {
  const Type type = b_.pick({i32, i32, u32, u8});
  const Expression counter = b_.variable(b_.add_variable(type, constant(type, 0)));
  const Expression point = b_.variable(b_.add_variable(u32, constant(u32, 0)));
  to.push_back(assign(point, e_.value(u32, 1)));
  const Statement step =
      assign(point, binary(Op::add, binary(Op::multiply, point, 747'796'405), b_.variable(b_.id)));
  const Statement test =
      only_if(binary(Op::less, point, int64_t{1} << b_.between(25, 30)), {{Action::leave}});
  to.push_back(counted(counter, b_.shared(type, b_.between(0, 100)),
                       constant(type, b_.pick({1, 1, 1, 2})),
                       b_.chance(50) ? Block{step, test} : Block{test, step}));
  to.push_back(mix(b_.variable(b_.values[0]), binary(Op::add, point, counter)));
}

/// Takes a flat range for rows.
void Statements::add_rows(Block& to) {
  const Expression flat = b_.variable(b_.id),
                   length = b_.shared(flat.type, b_.pick({32, 33, 40, 48}));
  const Expression variable = b_.variable(b_.values[0]);
  to.push_back(mix(variable, binary(Op::multiply, binary(Op::divide, flat, length), 100)));
  to.push_back(mix(variable, binary(Op::remainder, flat, length)));
}

Statement Statements::loop_with_two_entries(const Place& place) {
  const Expression counter = b_.variable(b_.add_variable(i32, constant(i32, 0)));
  const unsigned top = next_label_++, middle = next_label_++;
  const bool enters_together = b_.chance(60), leaves_together = b_.chance(25);
  Place inner = inside(place, false);
  inner.may_jump = true;
  Block body{
      assign(counter, constant(i32, 0)),
      only_if(enters_together ? e_.shared_condition() : e_.condition(0), {{Action::go_to, middle}}),
      {Action::label, top}};
  add_statement(body, inner);
  add_store(body);
  body.push_back({Action::label, middle});
  add_statement(body, inner);
  add_store(body);
  body.push_back(assign(counter, binary(Op::add, counter, 1)));
  const Expression trips =
      binary(Op::bit_and,
             leaves_together ? e_.shared_value(i32) : converted(i32, e_.regular(b_.below(2))), 3);
  body.push_back(only_if(binary(Op::less_equal, counter, trips), {{Action::go_to, top}}));
  Block whole{{Action::scope, 0, 0, {}, {std::move(body)}}};
  if (b_.company >= Company::barriers && place.has_whole_group && !place.may_jump)
    whole.push_back(barrier);
  whole.push_back(store(own_element(b_.pick(outputs_.buffers), b_.below(Outputs::slots)), counter));
  return {Action::scope, 0, 0, {}, {std::move(whole)}};
}

/// A `switch` whose later cases may lie inside a loop, as in Duff's device.
Statement Statements::selection(const Place& place) {
  const unsigned cases = b_.between(2, 4), first = next_label_;
  next_label_ += cases;
  Place inner = inside(place, false);
  inner.may_jump = inner.may_leave = true;
  const bool is_duffs = b_.chance(40);
  Block body, rest;
  for (unsigned index = 0; index < cases; ++index) {
    Block& to = index == 0 ? body : rest;
    to.push_back({Action::label, first + index, index + 1});
    add_statement(to, inner);
    if (!is_duffs && b_.chance(50))
      to.push_back({Action::leave});
  }
  const Expression counter = b_.variable(b_.add_variable(i32, constant(i32, 0)));
  if (is_duffs) {
    body.push_back(counted(counter, binary(Op::bit_and, converted(i32, e_.regular(1)), 3),
                           constant(i32, 1), std::move(rest)));
    body.back().form = 1;
  } else {
    body.insert(body.end(), rest.begin(), rest.end());
  }
  const Expression choice =
      binary(Op::bit_and, b_.chance(40) ? e_.shared_value(i32) : e_.value(i32, 1), 3);
  return {Action::scope,
          0,
          0,
          {},
          {{assign(counter, constant(i32, 0)),
            {Action::selection, first, cases, {choice}, {std::move(body)}}}}};
}

/// A variable that only some work-items ever set, and that only they use.
void Statements::add_late_use(Block& to, const Place& place) {
  const Type type = b_.integer_type();
  const Expression late = b_.variable(b_.add_variable(type, std::nullopt));
  const Expression is_set = b_.variable(b_.add_variable(i32, constant(i32, 0)));
  to.push_back(assign(is_set, binary(Op::unequal, e_.condition(0), 0)));
  Block setting{assign(late, b_.chance(80) ? e_.shared_load(type) : e_.value(type, 1))};
  add_store(setting);
  to.push_back(only_if(is_set, std::move(setting)));
  if (b_.company >= Company::barriers && place.has_whole_group && !place.may_jump)
    to.push_back(barrier);
  to.push_back(only_if(
      is_set, {store(own_element(b_.pick(outputs_.buffers), b_.below(Outputs::slots)), late)}));
}

void Statements::add_fill(Block& to, unsigned object) {
  const Object of = b_.program.objects[object];
  const bool is_local = of.space == Space::local;
  const Expression counter = b_.variable(b_.add_variable(i32, constant(i32, 0)));
  const Expression source = b_.chance(50)   ? e_.shared_value(u32)
                            : b_.chance(50) ? constant(u32, 77)
                                            : e_.value(u32, 0);
  to.push_back(assign(counter, is_local ? b_.variable(b_.local_id) : constant(i32, 0)));
  to.push_back(counted(
      counter, constant(i32, of.count), is_local ? b_.variable(b_.local_items) : constant(i32, 1),
      {store(b_.element(object, counter),
             binary(Op::bit_xor, binary(Op::multiply, converted(u32, counter), 0x01020305),
                    source))}));
}

void Statements::add_exchange(Block& to) {
  const unsigned tile = b_.pick(outputs_.tiles);
  const Type type = b_.program.objects[tile].element;
  // Nothing may read the tile while it is written.
  const std::vector<unsigned> readable = b_.readable, pointers = std::exchange(b_.pointers, {});
  std::erase(b_.readable, tile);
  const Expression own = b_.variable(b_.local_id);
  Statement writing = store(
      b_.element(tile,
                 b_.chance(70) ? own : binary(Op::subtract, constant(i32, largest_group - 1), own)),
      e_.value(type, 1));
  if (type.bits == 32 && b_.chance(40))
    writing = {Action::atomic,
               b_.chance(50),
               static_cast<unsigned>(b_.below(8)),
               {e_.pointer_into(tile, 1, 1), e_.value(type, 1)}};
  if (b_.chance(30))
    writing = only_if(e_.condition(0), {writing});
  b_.readable = readable;
  b_.pointers = pointers;
  const Expression variable = b_.variable(b_.values[0]);
  to.insert(to.end(), {barrier, writing, barrier,
                       mix(variable, make(Op::load, type, {e_.pointer_into(tile, 1, 0)}))});
}

void Statements::add_collective(Block& to, const Place& place) {
  const Collective first = place.has_whole_group        ? Collective::group_sum
                           : place.has_whole_sub_groups ? Collective::sum
                                                        : Collective::shuffle;
  const auto form = static_cast<Collective>(
      b_.between(static_cast<int>(first), static_cast<int>(Collective::first)));
  const Type type = form == Collective::ballot ? u32
                    : form == Collective::group_max || form == Collective::min
                        ? b_.pick({i32, u32, i64})
                        : b_.pick({u32, u32, u64});
  Expression lane = constant(u32, 0);
  if (form == Collective::shuffle)
    lane = place.has_whole_sub_groups
               ? binary(Op::remainder, converted(u32, e_.regular(1)), query(Query::sub_group_size))
               : query(Query::sub_group_local_id);
  else if (form == Collective::broadcast)
    lane = binary(Op::remainder, e_.shared_value(u32), query(Query::sub_group_size));
  else if (form == Collective::group_broadcast)
    lane = binary(Op::remainder, e_.shared_value(u32), query(Query::local_size));
  // A card lets lanes come out of a compare-and-swap loop one by one.
  if (b_.chance(25))
    to.push_back(only_if(e_.condition(0), {atomic()}));
  const unsigned result = b_.add_variable(type, constant(type, 0));
  to.push_back({Action::collective,
                result,
                static_cast<unsigned>(form),
                {e_.value(type, 1), std::move(lane)}});
  to.push_back(mix(b_.variable(b_.values[0]), b_.variable(result)));
}

void Statements::add_statement(Block& to, const Place& place) {
  budget_ -= budget_ > 0;
  const bool may_nest = place.depth < deepest_nest && budget_ > 0;
  const bool may_meet = b_.company >= Company::barriers && !place.may_jump;
  if (may_meet && b_.company == Company::sub_groups && b_.chance(30))
    return add_collective(to, place);
  if (may_meet && place.has_whole_group && b_.chance(25)) {
    if (const unsigned kind = b_.below(7); kind == 0 && !b_.wishes.mergeable)
      to.push_back({Action::tickets,
                    b_.values[0],
                    static_cast<unsigned>(b_.below(3)),
                    {b_.chance(50) ? constant(i32, 1) : e_.condition(0)}});
    else if (kind < 3)
      to.push_back(barrier);
    else if (kind == 3)
      add_late_use(to, place);
    else
      add_exchange(to);
    return;
  }
  if (b_.wishes.independent && place.depth < 2 && b_.chance(40)) {
    const unsigned kind = b_.below(10);
    return kind < 6 ? add_walk(to) : kind < 8 ? add_orbit(to) : add_rows(to);
  }
  const unsigned kind = b_.below(may_nest ? 100 : 56);
  if (kind < 25)
    to.push_back(assignment());
  else if (kind < 42)
    add_store(to);
  else if (kind < 47)
    to.push_back(b_.wishes.mergeable ? assignment() : atomic());
  else if (kind < 56)
    to.push_back(place.may_jump || b_.company < Company::barriers ? jump(place) : assignment());
  else if (kind < 69)
    to.push_back(branch(place));
  else if (kind < 84)
    add_loop(to, place);
  else if (kind < 89)
    to.push_back(loop_with_two_entries(place));
  else if (kind < 93)
    to.push_back(selection(place));
  else if (kind < 96)
    add_late_use(to, place);
  else {
    Place inner = inside(place, false);
    inner.may_jump = true;
    inner.labels.push_back(next_label_++);
    to.push_back({Action::scope, 0, 0, {}, {block(inner, 3)}});
    to.back().blocks[0].push_back({Action::label, inner.labels.back()});
  }
}

Block Statements::block(const Place& place, unsigned count) {
  Block statements;
  for (; count > 0; --count)
    add_statement(statements, place);
  return statements;
}

Block Statements::body(unsigned count) {
  Block statements;
  for (const unsigned tile : outputs_.tiles)
    add_fill(statements, tile);
  if (!outputs_.tiles.empty())
    statements.push_back(barrier);
  for (const unsigned array : outputs_.arrays)
    if (!b_.program.objects[array].starts_zeroed)
      add_fill(statements, array);
  for (const std::vector<unsigned>& objects : {outputs_.tiles, outputs_.arrays})
    for (const unsigned object : objects)
      b_.readable.insert(b_.readable.end(), 2, object);
  for (const unsigned pointer : b_.pointers)
    statements.push_back(
        assign(b_.variable(pointer), e_.pointer(b_.program.variables[pointer].type)));

  for (budget_ = count; budget_ > 0;)
    add_statement(statements, {});

  if (!b_.pointers.empty() && b_.chance(60)) { // One that may be null becomes generic.
    const Expression named = b_.variable(b_.pointers[0]), generic = b_.variable(b_.pointers[1]);
    statements.push_back(
        assign(generic, make(Op::choose, generic.type,
                             {e_.condition(0), converted(generic.type, named), generic})));
  }
  unsigned slot = 0;
  for (const unsigned index : b_.pointers) {
    const Expression pointer = b_.variable(index);
    statements.push_back(
        only_if(binary(Op::unequal, pointer, {.type = pointer.type}),
                {store(own_element(outputs_.results, slot++), make(Op::load, u32, {pointer}))}));
  }
  for (const unsigned index : b_.values) {
    const Expression variable = b_.variable(index);
    const Type bits = variable.type.as(Type::unsigned_integer);
    const Expression whole =
        variable.type.is_integer() ? variable : make(Op::reinterpret, bits, {variable});
    const auto component = [&](unsigned number) {
      return converted(
          u64, bits.width == 1 ? whole : make(Op::swizzle, whole.type.scalar(), {whole}, number));
    };
    Expression hash = component(0);
    for (unsigned number = 1; number < bits.width; ++number)
      hash = binary(Op::add, binary(Op::multiply, std::move(hash), 33), component(number));
    statements.push_back(store(own_element(outputs_.results, slot++), std::move(hash)));
  }
  return statements;
}

} // namespace weft::random

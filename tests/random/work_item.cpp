#include "work_item.hpp"

#include "arithmetic.hpp"

#include <cmath>
#include <cstring>

namespace weft::random {
namespace {

Vector components_at(const uint8_t* bytes, const Expression& expression) {
  const Type type = expression.type;
  Vector result{};
  for (unsigned component = 0; component < type.width; ++component) {
    std::memcpy(&result[component], bytes + component * type.bytes(), type.bytes());
    result[component] = wrapped(type, result[component]);
    if (!type.is_integer() && std::isnan(to_real(type, result[component])))
      throw Undefined{&expression};
  }
  return result;
}

} // namespace

Size3 size_of_group(const Launch& launch, const Size3& group_id) {
  Size3 size{};
  for (size_t d = 0; d < 3; ++d)
    size[d] = std::min(launch.local[d], launch.global[d] - group_id[d] * launch.local[d]);
  return size;
}

Size3 group_counts(const Launch& launch) {
  Size3 counts{};
  for (size_t d = 0; d < 3; ++d)
    counts[d] = (launch.global[d] + launch.local[d] - 1) / launch.local[d];
  return counts;
}

Size3 id_in(const Size3& box, uint64_t index) {
  return {index % box[0], index / box[0] % box[1], index / box[0] / box[1]};
}

WorkItem::WorkItem(const Program& program, const Launch& launch, Memory& memory,
                   const Size3& group_id, const Size3& local_id, Memory::Visitor visitor)
    : visitor(visitor), program_(&program), launch_(&launch), memory_(&memory), group_id_(group_id),
      local_id_(local_id), variables_(program.variables.size()) {
  for (size_t index = 0; index < variables_.size(); ++index) {
    const Variable& variable = program.variables[index];
    if (variable.is_argument)
      assign(index, {launch.arguments[index]});
    else if (variable.initial)
      assign(index, evaluate(*variable.initial));
  }
}

uint64_t WorkItem::linear_id() const {
  uint64_t id = 0;
  for (size_t d = 3; d-- > 0;)
    id = id * launch_->global[d] + group_id_[d] * launch_->local[d] + local_id_[d];
  return id;
}

Word WorkItem::query(Word number) const {
  const size_t d = number % 3;
  const Size3 size = size_of_group(*launch_, group_id_);
  const unsigned lanes = program_->sub_group_size;
  switch (static_cast<Query>(number / 3)) {
  case Query::global_id:
    return launch_->offset[d] + group_id_[d] * launch_->local[d] + local_id_[d];
  case Query::global_size:
    return launch_->global[d];
  case Query::global_offset:
    return launch_->offset[d];
  case Query::local_id:
    return local_id_[d];
  case Query::local_size:
    return size[d];
  case Query::group_id:
    return group_id_[d];
  case Query::num_groups:
    return group_counts(*launch_)[d];
  case Query::sub_group_local_id:
    return visitor.item % lanes;
  case Query::sub_group_id:
    return visitor.item / lanes;
  case Query::sub_group_size:
    break;
  }
  return std::min<Word>(lanes, size[0] * size[1] * size[2] - visitor.item / lanes * lanes);
}

uint8_t* WorkItem::access(const Expression& pointer, Type type, bool as_vector, unsigned kind) {
  const unsigned size = type.bytes() * type.width;
  return memory_->access(scalar(pointer), size, as_vector ? size : type.bytes(), kind, visitor);
}

Vector WorkItem::load(const Expression& expression) {
  const uint8_t* const bytes =
      access(expression.operands[0], expression.type, expression.number == 1, Memory::read);
  if (!bytes)
    throw Undefined{&expression};
  return components_at(bytes, expression);
}

Word WorkItem::offset(const Expression& expression) {
  const Word pointer = scalar(expression.operands[0]), index = scalar(expression.operands[1]);
  const __int128 steps = expression.careful ? index % memory_->object_of(pointer).count
                                            : to_number(expression.operands[1].type, index);
  const std::optional<Word> result = memory_->offset(pointer, steps * expression.type.bytes());
  if (!result)
    throw Undefined{&expression};
  return *result;
}

Vector WorkItem::reinterpret(const Expression& expression) {
  const Type from = expression.operands[0].type;
  const Vector value = evaluate(expression.operands[0]);
  std::array<uint8_t, sizeof(Vector)> bytes{};
  for (unsigned component = 0; component < from.width; ++component)
    std::memcpy(&bytes[component * from.bytes()], &value[component], from.bytes());
  return components_at(bytes.data(), expression);
}

Vector WorkItem::evaluate(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  Vector result{};
  switch (expression.op) {
  case Op::constant:
    result.fill(expression.number);
    return result;
  case Op::variable:
    if (!variables_[expression.number])
      throw Undefined{&expression};
    return *variables_[expression.number];
  case Op::query:
    return {query(expression.number)};
  case Op::address:
    return {Memory::address_of(expression.number)};
  case Op::both:
    return {scalar(operands[0]) != 0 && scalar(operands[1]) != 0};
  case Op::either:
    return {scalar(operands[0]) != 0 || scalar(operands[1]) != 0};
  case Op::choose:
    return evaluate(operands[scalar(operands[0]) != 0 ? 1 : 2]);
  case Op::reinterpret:
    return reinterpret(expression);
  case Op::compose:
    for (size_t component = 0; component < operands.size(); ++component)
      result[component] = scalar(operands[component]);
    return result;
  case Op::swizzle: {
    const Vector whole = evaluate(operands[0]);
    for (unsigned component = 0; component < expression.type.width; ++component)
      result[component] = whole[expression.number >> 4 * component & 15];
    return result;
  }
  case Op::offset:
    return {offset(expression)};
  case Op::lies_in: {
    const Word pointer = scalar(operands[0]);
    return {pointer != 0 &&
            memory_->object_of(pointer).space == static_cast<Space>(expression.number)};
  }
  case Op::load:
    return load(expression);
  default:
    break;
  }
  if (expression.type.space != Space::none)
    return evaluate(operands[0]);

  std::array<Vector, 3> values;
  for (size_t index = 0; index < operands.size(); ++index)
    values[index] = evaluate(operands[index]);
  for (unsigned component = 0; component < expression.type.width; ++component) {
    std::array<Word, 3> words{};
    for (size_t index = 0; index < operands.size(); ++index)
      words[index] = values[index][component];
    const std::optional<Word> word = compute(expression, std::span(words).first(operands.size()));
    if (!word)
      throw Undefined{&expression};
    result[component] = *word;
  }
  return result;
}

} // namespace weft::random

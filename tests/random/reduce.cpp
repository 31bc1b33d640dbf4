#include "reduce.hpp"

#include <set>

namespace weft::random {
namespace {

/// Whether every jump still has somewhere to go, and every `case` its `switch`.
bool is_well_formed(const Block& block, const std::set<unsigned>& labels, bool in_loop,
                    bool in_selection) {
  for (const Statement& statement : block) {
    const Action action = statement.action;
    if ((action == Action::go_to && !labels.contains(statement.number)) ||
        (action == Action::next_trip && !in_loop) ||
        (action == Action::leave && !in_loop && !in_selection) ||
        (action == Action::label && statement.form != 0 && !in_selection))
      return false;
    for (const Block& inner : statement.blocks)
      if (!is_well_formed(inner, labels, in_loop || action == Action::loop,
                          in_selection || action == Action::selection))
        return false;
  }
  return true;
}

class Reducer {
public:
  Reducer(Program program, const std::function<bool(const Program&)>& still_fails)
      : program_(std::move(program)), still_fails_(still_fails) {}

  Program run() {
    do {
      has_changed_ = false;
      reduce_launches();
      reduce(program_.body);
      for_each_statement(program_.body, [&](Statement& statement) {
        if (statement.call != 0)
          try_as(statement.call, Call{0});
        for (Expression& value : statement.values)
          reduce(value);
      });
    } while (has_changed_);
    return program_;
  }

private:
  template <class Part>
  bool try_as(Part& part, Part simpler) {
    std::swap(part, simpler);
    std::set<unsigned> labels;
    for_each_statement(program_.body, [&](const Statement& statement) {
      if (statement.action == Action::label)
        labels.insert(statement.number);
    });
    if (is_well_formed(program_.body, labels, false, false) && still_fails_(program_))
      return has_changed_ = true;
    std::swap(part, simpler);
    return false;
  }

  template <class Item>
  bool try_replacing(std::vector<Item>& list, size_t index, const std::vector<Item>& items) {
    std::vector<Item> simpler = list;
    simpler.insert(simpler.erase(simpler.begin() + index), items.begin(), items.end());
    return try_as(list, std::move(simpler));
  }

  void reduce_launches() {
    for (size_t index = program_.launches.size(); index-- > 0 && program_.launches.size() > 1;)
      try_replacing(program_.launches, index, {});
  }

  void reduce(Block& block) {
    for (size_t index = block.size(); index-- > 0;) {
      if (try_replacing(block, index, {}))
        continue;
      if (block[index].blocks.empty() ||
          !try_replacing(block, index, Block(block[index].blocks[0])))
        for (Block& inner : block[index].blocks)
          reduce(inner);
    }
  }

  void reduce(Expression& expression) {
    const Type type = expression.type;
    if (expression.call != 0)
      try_as(expression.call, Call{0});
    if (expression.op == Op::constant || expression.op == Op::address)
      return;
    if (type.space == Space::none &&
        try_as(expression, Expression{.type = type, .number = type.is_integer() ? 1U : 0U}))
      return;
    for (size_t index = 0; index < expression.operands.size(); ++index)
      if (expression.operands[index].type == type && try_as(expression, expression.operands[index]))
        return reduce(expression);
    for (Expression& operand : expression.operands)
      reduce(operand);
  }

  Program program_;
  const std::function<bool(const Program&)>& still_fails_;
  bool has_changed_ = false;
};

} // namespace

Program reduce(Program program, const std::function<bool(const Program&)>& still_fails) {
  return Reducer(std::move(program), still_fails).run();
}

} // namespace weft::random

#include "program.hpp"

#include "arithmetic.hpp"

#include <cstring>
#include <random>

namespace weft::random {

void for_each_statement(Block& block, const std::function<void(Statement&)>& visit) {
  for (Statement& statement : block) {
    visit(statement);
    for (Block& inner : statement.blocks)
      for_each_statement(inner, visit);
  }
}

void for_each_expression(Expression& expression, const std::function<void(Expression&)>& visit) {
  visit(expression);
  for (Expression& operand : expression.operands)
    for_each_expression(operand, visit);
}

void for_each_expression(Program& program, const std::function<void(Expression&)>& visit) {
  for (Variable& variable : program.variables)
    if (variable.initial)
      for_each_expression(*variable.initial, visit);
  for_each_statement(program.body, [&](Statement& statement) {
    for (Expression& value : statement.values)
      for_each_expression(value, visit);
  });
}

Usage usage_of(Program program) {
  Usage usage{std::vector<bool>(program.variables.size()),
              std::vector<bool>(program.objects.size())};
  const auto note = [&](const Expression& expression) {
    if (expression.op == Op::variable)
      usage.variables[expression.number] = true;
    else if (expression.op == Op::address)
      usage.objects[expression.number] = true;
  };
  for_each_statement(program.body, [&](Statement& statement) {
    if (statement.action == Action::assign || statement.action == Action::collective ||
        statement.action == Action::tickets)
      usage.variables[statement.number] = true;
    else if (statement.action == Action::copy)
      usage.objects[statement.number] = usage.objects[statement.form] = true;
    for (Expression& value : statement.values)
      for_each_expression(value, note);
  });
  for (size_t index = program.variables.size(); index-- > 0;)
    if (usage.variables[index] && program.variables[index].initial)
      for_each_expression(*program.variables[index].initial, note);
  return usage;
}

Bytes initial_content(const Program& program, unsigned index) {
  const Object& object = program.objects[index];
  Bytes content(object.bytes());
  if (!object.is_input)
    return content;
  std::mt19937_64 random(uint64_t{program.seed} << 8 | index);
  for (size_t offset = 0; offset < content.size(); offset += object.element.bytes()) {
    const uint64_t bits = random();
    const Word edge = (Word{bits >> 4 & 1} << (object.element.bits - 1)) + (bits >> 5 & 3) - 2;
    const Word word =
        !object.element.is_integer()
            ? from_real(object.element, 0.5 + static_cast<double>(bits % 100'000) / 1021)
        : bits % 8 == 0 ? edge
                        : bits >> 3;
    std::memcpy(&content[offset], &word, object.element.bytes());
  }
  return content;
}

} // namespace weft::random

#include "functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace weft::random {
namespace {

using fmt::format;
using Statements = std::span<const Statement>;

/// What lies around a statement, within the statements that are being walked.
struct Nest {
  bool in_loop = false;
  bool in_selection = false;
};

void walk(Statements block, const std::function<void(const Statement&, Nest)>& visit,
          Nest nest = {}) {
  for (const Statement& statement : block) {
    visit(statement, nest);
    for (const Block& inner : statement.blocks)
      walk(inner, visit,
           {nest.in_loop || statement.action == Action::loop,
            nest.in_selection || statement.action == Action::selection});
  }
}

bool assigns(const Statement& statement) {
  return statement.action == Action::assign || statement.action == Action::collective ||
         statement.action == Action::tickets;
}

size_t count(Statements block, const std::function<bool(const Statement&)>& predicate) {
  size_t found = 0;
  walk(block, [&](const Statement& statement, Nest) { found += predicate(statement) ? 1 : 0; });
  return found;
}

size_t count(Statements block, Action action, unsigned label) {
  return count(
      block, [&](const Statement& each) { return each.action == action && each.number == label; });
}

bool is_entered_sideways(const Program& program, Statements block) {
  bool is_entered = false;
  walk(block, [&](const Statement& label, Nest nest) {
    if (label.action == Action::label)
      is_entered |= label.form != 0 ? !nest.in_selection
                                    : count(block, Action::go_to, label.number) !=
                                          count(program.body, Action::go_to, label.number);
  });
  return is_entered;
}

bool leaves(Statements block, const Statement& jump, Nest nest) {
  switch (jump.action) {
  case Action::go_to:
    return count(block, Action::label, jump.number) == 0;
  case Action::leave:
    return !nest.in_loop && !nest.in_selection;
  case Action::next_trip:
    return !nest.in_loop;
  default:
    return jump.action == Action::finish;
  }
}

bool meets_others(const Statement& statement) {
  return statement.action == Action::barrier || statement.action == Action::collective ||
         statement.action == Action::tickets;
}

} // namespace

Statements movable_start(const Program& program, Statements block) {
  if (block.front().call == 0)
    return {};
  size_t length = std::min<size_t>(block.size(), 1 + block.front().call % 3);
  if (block.front().action == Action::loop)
    length = 1;
  while (length > 0 && is_entered_sideways(program, block.first(length)))
    --length;
  return block.first(length);
}

struct Function::Needs {
  std::set<unsigned> variables, written, objects;
  bool stores = false;
  bool draws_tickets = false;
  /// Whether an address may outlive the call, or reach an array by another way than its name.
  bool keeps_pointers = false;

  void add(const Expression& expression) {
    if (expression.op == Op::variable)
      variables.insert(expression.number);
    else if (expression.op == Op::address)
      objects.insert(expression.number);
    for (const Expression& operand : expression.operands)
      add(operand);
  }

  void add(const Statement& statement) {
    if (assigns(statement)) {
      variables.insert(statement.number);
      written.insert(statement.number);
    } else if (statement.action == Action::copy) {
      objects.insert({statement.number, statement.form});
    }
    stores |= statement.action == Action::store || statement.action == Action::copy;
    draws_tickets |= statement.action == Action::tickets;
    for (const Expression& value : statement.values)
      add(value);
  }
};

Function::Function(const Program& program, Definitions& definitions, const Function* caller,
                   const Expression& result)
    : program_(program), definitions_(definitions), caller_(caller), random_(result.call),
      result_(name_of(result.type)), is_expression_(true) {
  Needs needs;
  needs.keeps_pointers = result.type.space != Space::none;
  needs.add(result);
  pass(needs);
}

Function::Function(const Program& program, Definitions& definitions, const Function* caller,
                   Statements statements)
    : program_(program), definitions_(definitions), caller_(caller), random_(statements[0].call) {
  Needs needs;
  walk(statements, [&](const Statement& statement, Nest nest) {
    needs.add(statement);
    if (leaves(statements, statement, nest))
      exits_.push_back(&statement);
  });
  if (statements[0].action == Action::loop && count(statements, meets_others) == 0 && chance(60)) {
    deepest_ = chance(50) ? 2 : 9;
    is_mutual_ = chance(40);
  }
  returns_struct_ = !recurses() && chance(35);
  result_ = recurses() || !exits_.empty() ? "int" : "void";
  if (returns_struct_)
    add_member("int", "exit", "0", false);
  pass(needs);
}

void Function::pass(const Needs& needs) {
  bool keeps_pointers = needs.keeps_pointers;
  for (const unsigned index : needs.variables) {
    keeps_pointers |= program_.variables[index].type.space != Space::none;
    const auto is_assignment = [&](const Statement& each) {
      return assigns(each) && each.number == index;
    };
    if (program_.variables[index].initial && count(program_.body, is_assignment) == 0 && chance(30))
      recompute(index);
  }
  for (const unsigned index : needs.variables)
    if (!recomputed_.contains(index))
      pass_variable(index, needs.written.contains(index));
  for (const unsigned index : needs.objects)
    pass_object(index, !keeps_pointers, needs.stores);
  if (needs.draws_tickets) {
    add_parameter("local atomic_uint*", "counter", "counter");
    add_parameter("local uint*", "holders", "holders");
  }
  if (!members_.empty()) {
    const std::string type =
        definitions_.add("State", format("typedef struct {{ {} }} @;\n", fmt::join(members_, " ")));
    add_parameter(type, "s", format("({}){{{}}}", type, fmt::join(member_values_, ", ")));
    if (returns_struct_)
      result_ = type;
  }
  if (recurses()) {
    add_parameter("int", "depth", "0");
    names_.back() = "depth + 1";
  }
}

/// Initial values are made of constants, ids and other such variables.
void Function::recompute(unsigned index) {
  recomputed_.insert(index);
  Needs needs;
  needs.add(*program_.variables[index].initial);
  for (const unsigned other : needs.variables)
    recompute(other);
}

void Function::pass_variable(unsigned index, bool is_written) {
  const Variable& variable = program_.variables[index];
  const std::string type = name_of(variable.type), name = format("v{}", index),
                    place = variable_in(caller_, index);
  const bool may_be_unset = !variable.is_argument && !variable.initial;
  if (may_be_unset || (is_written && !returns_struct_) || chance(8))
    variables_[index] = add_pointer(type, name, place);
  else if (is_written || chance(15))
    variables_[index] = add_member(type, name, place, is_written);
  else
    add_parameter(type, name, place);
}

void Function::pass_object(unsigned index, bool may_be_copied, bool is_written) {
  const Object& object = program_.objects[index];
  const std::string name = name_of_object(index), place = object_in(caller_, index),
                    pointer = name_of(object.element.pointer(object.space));
  if (object.space == Space::own) {
    const std::string type = type_of_array(object);
    if (may_be_copied && (returns_struct_ || !is_written) && chance(50))
      objects_[index] = add_member(type, name, place, is_written);
    else // The expressions that use the array have private pointers as their types.
      objects_[index] = format("(*(private {}*)&{})", type, add_pointer(type, name, place));
  } else if (object.space == Space::constant && object.passing == Object::declared && chance(50)) {
    return;
  } else if (object.space != Space::constant && chance(15)) {
    add_parameter(name_of(object.element.pointer(Space::generic)), "any_" + name, place);
    prologue_ += format("  {0} {1} = ({0})any_{1};\n", pointer, name);
  } else if (chance(15)) {
    objects_[index] = add_member(pointer, name, place, false);
  } else {
    add_parameter(pointer, name, place);
  }
}

void Function::add_parameter(const std::string& type, const std::string& name,
                             const std::string& argument) {
  parameters_.push_back(type + " " + name);
  names_.push_back(name);
  arguments_.push_back(argument);
}

std::string Function::add_pointer(const std::string& type, const std::string& name,
                                  const std::string& place) {
  const std::string pointer = type + (chance(50) ? " private*" : "*");
  add_parameter(pointer, name, format("({})&{}", pointer, place));
  return format("(*{})", name);
}

std::string Function::add_member(const std::string& type, const std::string& name,
                                 const std::string& place, bool is_written) {
  members_.push_back(format("{} {};", type, name));
  member_values_.push_back(place);
  if (is_written)
    copying_back_ += format(" {} = r.{};", place, name);
  return "s." + name;
}

size_t Function::code_of(const Statement* exit) const {
  return exit ? std::ranges::find(exits_, exit) - exits_.begin() + 1 : 0;
}

std::string Function::leave(const Statement* exit) const {
  if (returns_struct_)
    return format("{{ s.exit = {}; return s; }}", code_of(exit));
  // Each frame takes its 1 off again, so that no call is a tail call.
  return result_ == "void" ? "return;"
                           : format("return {}{};", code_of(exit), recurses() ? " + depth" : "");
}

std::string Function::go_deeper() const {
  return format("if (depth < {}) return @{}({}) - 1;", deepest_, is_mutual_ ? "_again" : "",
                fmt::join(names_, ", "));
}

std::string Function::define(const std::string& body) const {
  const std::string parameters =
      parameters_.empty() ? "void" : format("{}", fmt::join(parameters_, ", "));
  std::string text = format("{} @({}) {{\n{}}}\n", result_, parameters, body);
  if (is_mutual_) {
    Texts same = names_;
    same.back() = "depth";
    text = format("int @({0});\nint @_again({0}) {{ return ~(-@({1}) - 1); }}\n{2}", parameters,
                  fmt::join(same, ", "), text);
  }
  return definitions_.add("f", text);
}

std::string Function::call(const std::string& name) const {
  std::string text = format("{}({})", name, fmt::join(arguments_, ", "));
  if (is_expression_)
    return text;
  return result_ == "void" ? text + ";" : format("{} r = {};{}", result_, text, copying_back_);
}

std::string Function::has_left_by(const Statement& exit) const {
  return format("r{} == {}", returns_struct_ ? ".exit" : "", code_of(&exit));
}

std::string variable_in(const Function* function, unsigned index) {
  return function && function->variables_.contains(index) ? function->variables_.at(index)
                                                          : format("v{}", index);
}

std::string object_in(const Function* function, unsigned index) {
  return function && function->objects_.contains(index) ? function->objects_.at(index)
                                                        : name_of_object(index);
}

} // namespace weft::random

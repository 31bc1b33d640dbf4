#include "print.hpp"

#include "detours.hpp"
#include "functions.hpp"
#include "plants.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <map>
#include <set>
#include <utility>

namespace weft::random {
namespace {

using fmt::format;

const std::map<Op, const char*> operators{
    {Op::add, "+"},         {Op::subtract, "-"},     {Op::multiply, "*"}, {Op::divide, "/"},
    {Op::remainder, "%"},   {Op::bit_and, "&"},      {Op::bit_or, "|"},   {Op::bit_xor, "^"},
    {Op::shift_left, "<<"}, {Op::shift_right, ">>"}, {Op::negate, "-"},   {Op::bit_not, "~"},
    {Op::less, "<"},        {Op::less_equal, "<="},  {Op::equal, "=="},   {Op::unequal, "!="},
    {Op::both, "&&"},       {Op::either, "||"}};

const std::map<Op, const char*> functions{
    {Op::min, "min"},           {Op::max, "max"},       {Op::add_sat, "add_sat"},
    {Op::sub_sat, "sub_sat"},   {Op::hadd, "hadd"},     {Op::rhadd, "rhadd"},
    {Op::mul_hi, "mul_hi"},     {Op::rotate, "rotate"}, {Op::clz, "clz"},
    {Op::popcount, "popcount"}, {Op::abs, "abs"},       {Op::sqrt, "sqrt"},
    {Op::floor, "floor"},       {Op::fma, "fma"}};

/// Clang 22's SPIR-V back end takes the operand of `convert_`, between integers, to be signed
/// whenever the result is unsigned, and the other way round.
bool is_misread_by_clang(const Expression& conversion) {
  const Type from = conversion.operands[0].type, to = conversion.type;
  return from.is_integer() && from.kind == to.kind &&
         (to.width > 1 || conversion.op == Op::convert_sat || conversion.careful);
}

std::string convert_for_clang(const Expression& conversion, std::string operand) {
  const Type from = conversion.operands[0].type, to = conversion.type;
  if (to.bits < from.bits && (conversion.op == Op::convert_sat || conversion.careful)) {
    const Word highest = ~Word{0} >> (64 - to.bits + (to.is_signed() ? 1 : 0));
    operand = format("clamp({}, {}, {})", operand, literal(from, to.is_signed() ? ~highest : 0),
                     literal(from, highest));
  }
  const Type opposite = to.as(to.is_signed() ? Type::unsigned_integer : Type::signed_integer);
  return format("as_{}(convert_{}({}))", name_of(to), name_of(opposite), operand);
}

class Printer {
public:
  explicit Printer(const Program& program) : program_(program), usage_(usage_of(program)) {}

  std::string run() {
    Texts parameters;
    for (size_t index = 0; index < program_.objects.size(); ++index)
      if (usage_.objects[index])
        declare_object(index, parameters);
    for (size_t index = 0; index < program_.variables.size(); ++index) {
      const Variable& variable = program_.variables[index];
      if (usage_.variables[index] && variable.is_argument)
        parameters.push_back(format("{} v{}", name_of(variable.type), index));
      else if (usage_.variables[index])
        declare_variable(index);
    }
    if (program_.plant) {
      parameters.emplace_back(planted_parameters);
      line(planted_declarations);
    }
    print(program_.body);
    return format(
        "#pragma OPENCL FP_CONTRACT OFF\n{}{}{}kernel void k({}) {{\n{}{}}}\n",
        fmt::join(preamble_, ""), definitions_.text(),
        program_.requires_sub_group_size
            ? format("__attribute__((intel_reqd_sub_group_size({})))\n", program_.sub_group_size)
            : "",
        fmt::join(parameters, ", "),
        draws_tickets_
            ? format("  local atomic_uint counter[1];\n  local uint holders[{}];\n", largest_group)
            : "",
        body_.text);
  }

private:
  /// The function that is being printed.
  struct Body {
    const Function* function = nullptr; ///< Null for the kernel
    std::string text;
    size_t depth = 1;
  };

  void line(const std::string& text) {
    body_.text += std::string(2 * body_.depth, ' ') + text + '\n';
  }

  std::string variable(unsigned index) const { return variable_in(body_.function, index); }
  std::string object(unsigned index) const { return object_in(body_.function, index); }

  void declare_variable(unsigned index) {
    const Variable& variable = program_.variables[index];
    line(format("{} v{}{};", name_of(variable.type), index,
                variable.initial ? " = " + print(*variable.initial) : ""));
  }

  /// Returns the name of the function, whose statements come from `fill`.
  std::string define(const Function& function, const std::function<void()>& fill) {
    Body caller = std::exchange(body_, {&function, function.prologue()});
    for (const unsigned index : function.recomputed())
      declare_variable(index);
    fill();
    return function.define(std::exchange(body_, std::move(caller)).text);
  }

  void declare_object(size_t index, Texts& parameters) {
    const Object& object = program_.objects[index];
    const std::string name = name_of_object(index), element = name_of(object.element);
    if (object.passing == Object::through_svm) {
      preamble_.insert(format("typedef struct {{ global {}* start; }} View{};\n", element, index));
      parameters.push_back(format("global const View{0}* view{0}", index));
      line(format("global {}* {} = view{}->start;", element, name, index));
    } else if (object.passing == Object::argument) {
      parameters.push_back(format("{} {}", name_of(object.element.pointer(object.space)), name));
    } else if (object.space == Space::local) {
      line(format("local {} {}[{}] __attribute__((aligned(16)));", element, name, object.count));
    } else if (object.space == Space::own) {
      const std::string type = type_of_array(object);
      preamble_.insert(format("typedef struct __attribute__((aligned(16))) {{ {} at[{}]; }} {};\n",
                              element, object.count, type));
      line(format("{} {}{};", type, name, object.starts_zeroed ? " = {0}" : ""));
    } else {
      const Bytes content = initial_content(program_, index);
      Texts values;
      for (size_t offset = 0; offset < content.size(); offset += object.element.bytes()) {
        Word word = 0;
        std::memcpy(&word, &content[offset], object.element.bytes());
        values.push_back(format("{:#x}", word));
      }
      preamble_.insert(format("constant {} {}[] __attribute__((aligned(16))) = {{{}}};\n", element,
                              name, fmt::join(values, ", ")));
    }
  }

  Texts operands_of(const Expression& expression) {
    Texts operands;
    for (const Expression& operand : expression.operands)
      operands.push_back(print(operand));
    return operands;
  }

  std::string print(const Expression& expression) {
    const auto in_place = [&] { return print(expression, operands_of(expression)); };
    if (expression.call == 0)
      return in_place();
    const unsigned kind = expression.call % 8;
    if (kind < 2)
      return detour(definitions_, expression.type, in_place(), expression.call / 8);
    const bool is_lazy = expression.op >= Op::both && expression.op <= Op::choose;
    if (kind < 5 && !is_lazy && !expression.operands.empty())
      return call_operation(expression);
    const Function function(program_, definitions_, body_.function, expression);
    return function.call(define(function, [&] { line(format("return {};", in_place())); }));
  }

  /// All that call for one operation on the same types share its function.
  std::string call_operation(const Expression& expression) {
    Expression inside = expression;
    if (inside.op == Op::load && inside.operands[0].type.space != Space::constant)
      inside.operands[0].type.space = Space::generic;
    Texts parameters, names;
    for (const Expression& operand : inside.operands) {
      names.push_back(format("a{}", names.size()));
      parameters.push_back(name_of(operand.type) + " " + names.back());
    }
    const std::string name =
        definitions_.add("operation", format("{} @({}) {{ return {}; }}\n", name_of(inside.type),
                                             fmt::join(parameters, ", "), print(inside, names)));
    return format("{}({})", name, fmt::join(operands_of(expression), ", "));
  }

  std::string print(const Expression& expression, Texts operands) {
    const Type type = expression.type;
    const std::string name = name_of(type);
    if (operators.contains(expression.op))
      return print_operator(expression, operands);
    if (const auto found = functions.find(expression.op); found != functions.end()) {
      const bool has_prefix = !type.is_integer() && expression.op < Op::sqrt;
      const std::string call =
          format("{}{}({})", has_prefix ? "f" : "", found->second, fmt::join(operands, ", "));
      return expression.op == Op::abs ? format("as_{}({})", name, call) : call;
    }
    switch (expression.op) {
    case Op::constant:
      return literal(type, expression.number);
    case Op::variable:
      return variable(expression.number);
    case Op::query:
      return print_query(expression.number);
    case Op::address:
      return object(expression.number) + (type.space == Space::own ? ".at" : "");
    case Op::divide_then_test:
      preamble_.insert(format(
          "{0} divide_{0}({0} a, {0} b) {{ {0} q = a / b; return b == 0 ? a : q; }}\n", name));
      return format("divide_{}({})", name, fmt::join(operands, ", "));
    case Op::choose:
      return format("({})({} ? {} : {})", name, operands[0], operands[1], operands[2]);
    case Op::convert:
    case Op::convert_sat:
      if (program_.spirv_level && is_misread_by_clang(expression))
        return convert_for_clang(expression, operands[0]);
      if (expression.op == Op::convert_sat || expression.careful)
        return format("convert_{}_sat({})", name, operands[0]);
      return format(fmt::runtime(type.width == 1 ? "({}){}" : "convert_{}({})"), name, operands[0]);
    case Op::reinterpret:
      return format("as_{}({})", name, operands[0]);
    case Op::compose:
      return format("({})({})", name, fmt::join(operands, ", "));
    case Op::swizzle: {
      std::string text = format("({}).s", operands[0]);
      for (unsigned component = 0; component < type.width; ++component)
        text += format("{:x}", expression.number >> 4 * component & 15);
      return text;
    }
    case Op::offset:
      if (expression.careful)
        operands[1] = format("(ulong){} % {}", operands[1],
                             program_.objects[expression.operands[0].number].count);
      return format("({} + {})", operands[0], operands[1]);
    case Op::lies_in: {
      const auto space = static_cast<Space>(expression.number);
      return format("(to_{}({}) != 0)",
                    space == Space::local ? "local"
                    : space == Space::own ? "private"
                                          : "global",
                    operands[0]);
    }
    default:
      return type.width > 1 && expression.number == 0
                 ? format("vload{}(0, {})", type.width, operands[0])
                 : "(" + place(operands[0], expression.operands[0].type.space, type) + ")";
    }
  }

  static std::string place(const std::string& pointer, Space space, Type type) {
    return type.width == 1 ? "*" + pointer
                           : format("*({}{}*){}", qualifier_of(space), name_of(type), pointer);
  }

  static std::string print_query(Word number) {
    constexpr std::array names{
        "global_id", "global_size", "global_offset",      "local_id",     "local_size",
        "group_id",  "num_groups",  "sub_group_local_id", "sub_group_id", "sub_group_size"};
    const bool has_dimension = static_cast<Query>(number / 3) < Query::sub_group_local_id;
    return format("get_{}({})", names.at(number / 3),
                  has_dimension ? std::to_string(number % 3) : "");
  }

  static std::string print_operator(const Expression& expression, Texts operands) {
    const Type type = expression.type;
    const bool divides = expression.op == Op::divide || expression.op == Op::remainder;
    const bool wraps = expression.careful && !divides;
    const Type wrapping = type.width == 1 && type.bits < 32 ? u32 : type.as(Type::unsigned_integer);
    if (expression.careful && divides)
      operands[1] = format("(({} & {}) | {})", operands[1], literal(type, 127), literal(type, 1));
    for (std::string& operand : operands)
      if (wraps)
        operand = format(fmt::runtime(type.width == 1 ? "({}){}" : "as_{}({})"), name_of(wrapping),
                         operand);
    const char* const sign = operators.at(expression.op);
    const std::string text = operands.size() == 1
                                 ? format("({}{})", sign, operands[0])
                                 : format("({} {} {})", operands[0], sign, operands[1]);
    if (type.width > 1)
      return wraps ? format("as_{}{}", name_of(type), text) : text;
    return wraps || type.bits < 32 ? format("({}){}", name_of(type), text) : text;
  }

  void print(const Block& block) {
    for (std::span rest = block; !rest.empty();) {
      const std::span<const Statement> moved = movable_start(program_, rest);
      if (moved.empty())
        print(rest.front());
      else
        print_call(moved);
      rest = rest.subspan(std::max<size_t>(moved.size(), 1));
    }
  }

  void print_call(std::span<const Statement> statements) {
    const Function function(program_, definitions_, body_.function, statements);
    const std::string name = define(function, [&] {
      if (function.recurses())
        print_recursion(statements.front());
      else
        for (const Statement& statement : statements)
          print(statement);
      line(function.leave(nullptr));
    });
    line("{ " + function.call(name));
    for (const Statement* jump : function.exits()) {
      line(format("  if ({})", function.has_left_by(*jump)));
      body_.depth += 2;
      print(*jump);
      body_.depth -= 2;
    }
    line("}");
  }

  /// Each trip is a call, down to a depth from which the loop goes on in place.
  void print_recursion(const Statement& loop) {
    line("for (bool again = false;; again = true) {");
    ++body_.depth;
    for (const Statement& step : loop.blocks[1])
      line(format("if (again) {} = {};", variable(step.number), print(step.values[0])));
    line("if (again) " + body_.function->go_deeper());
    line(format("if ({}!({})) break;", loop.form == 1 ? "(again || depth > 0) && " : "",
                print(loop.values[0])));
    print(loop.blocks[0]);
    --body_.depth;
    line("}");
  }

  void print_inside(const std::string& opening, const Block& block,
                    const std::string& closing = "}") {
    line(opening + "{");
    ++body_.depth;
    print(block);
    --body_.depth;
    line(closing);
  }

  void print(const Statement& statement) {
    if (body_.function && std::ranges::count(body_.function->exits(), &statement) != 0)
      return line(body_.function->leave(&statement));
    const std::string first = statement.values.empty() ? "" : print(statement.values[0]);
    switch (statement.action) {
    case Action::assign:
      return line(format("{} = {};", variable(statement.number), first));
    case Action::store: {
      const Expression& value = statement.values[1];
      if (value.type.width > 1 && statement.number == 0)
        return line(format("vstore{}({}, 0, {});", value.type.width, print(value), first));
      return line(format("{} = {};", place(first, statement.values[0].type.space, value.type),
                         print(value)));
    }
    case Action::copy:
      return line(format("{} = {};", object(statement.number), object(statement.form)));
    case Action::branch:
      print_inside(format("if ({}) ", first), statement.blocks[0]);
      if (!statement.blocks[1].empty())
        print_inside("else ", statement.blocks[1]);
      return;
    case Action::loop:
      return print_loop(statement, first);
    case Action::selection:
      return print_inside(format("switch ({}) ", first), statement.blocks[0]);
    case Action::scope:
      return print_inside("", statement.blocks[0]);
    case Action::label:
      return line(statement.form != 0 ? format("case {}:;", statement.form - 1)
                                      : format("label{}:;", statement.number));
    case Action::go_to:
      return line(format("goto label{};", statement.number));
    case Action::leave:
      return line("break;");
    case Action::next_trip:
      return line("continue;");
    case Action::finish:
      return line("return;");
    case Action::barrier:
      return line("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    case Action::collective:
      return print_collective(statement, first);
    case Action::atomic:
      return print_atomic(statement, first, print(statement.values[1]));
    case Action::tickets:
      return print_tickets(statement, first);
    case Action::planted:
      return line(planted_line(program_.plant.value_or(Plant())));
    }
  }

  void print_loop(const Statement& loop, const std::string& test) {
    Texts steps;
    for (const Statement& step : loop.blocks[1])
      steps.push_back(format("{} = {}", variable(step.number), print(step.values[0])));
    if (loop.form == 0)
      return print_inside(format("for (; {}; {}) ", test, fmt::join(steps, ", ")), loop.blocks[0]);
    steps.push_back(test);
    print_inside("do ", loop.blocks[0], format("}} while ({});", fmt::join(steps, ", ")));
  }

  void print_collective(const Statement& statement, const std::string& value) {
    constexpr std::array calls{"work_group_reduce_add({0})",
                               "work_group_reduce_max({0})",
                               "work_group_scan_inclusive_add({0})",
                               "work_group_broadcast({0}, {1}, 0, 0)",
                               "work_group_any({0} != 0) != 0",
                               "sub_group_reduce_add({0})",
                               "sub_group_reduce_min({0})",
                               "sub_group_scan_exclusive_add({0})",
                               "sub_group_broadcast({0}, {1})",
                               "sub_group_all({0} != 0) != 0",
                               "sub_group_shuffle({0}, {1})",
                               "sub_group_ballot({0} != 0).x",
                               "sub_group_non_uniform_reduce_add({0})",
                               "sub_group_non_uniform_scan_inclusive_add({0})",
                               "sub_group_broadcast_first({0})"};
    line(format("{} = {};", variable(statement.number),
                format(fmt::runtime(calls.at(statement.form)), value, print(statement.values[1]))));
  }

  void print_atomic(const Statement& statement, const std::string& pointer,
                    const std::string& value) {
    constexpr std::array names{"add", "sub", "min", "max", "and", "or", "xor"};
    const Type type = statement.values[1].type;
    const std::string name = name_of(type), space = qualifier_of(statement.values[0].type.space);
    const char* const prefix = type.bits == 64 ? "atom" : "atomic";
    if (static_cast<Atomic>(statement.form) == Atomic::add_by_swapping)
      line(format(
          "{{ volatile {0}{1}* word = {2}; {1} addend = {3}, seen = {4}_add(word, 0), old;"
          " do old = seen; while ((seen = {4}_cmpxchg(word, old, (u{5})old + addend)) != old); }}",
          space, name, pointer, value, prefix, name_of(type.as(Type::signed_integer))));
    else if (statement.number == 1)
      line(format("atomic_fetch_{}_explicit((volatile {}atomic_{}*){}, {}, memory_order_relaxed);",
                  names.at(statement.form), space, name, pointer, value));
    else
      line(format("{}_{}({}, {});", prefix, names.at(statement.form), pointer, value));
  }

  void print_tickets(const Statement& statement, const std::string& draws) {
    draws_tickets_ = true;
    constexpr std::array reads{
        "atomic_load_explicit(counter, memory_order_relaxed, memory_scope_work_group)",
        "atomic_fetch_or(counter, 0)", "atomic_load((atomic_uint*)counter)"};
    for (const std::string& text :
         Texts{format("{{ bool draws = {} != 0; uint ticket = 0;", draws),
               "  if (get_local_linear_id() == 0) atomic_init(counter, 0);",
               "  barrier(CLK_LOCAL_MEM_FENCE);",
               format("  uint seen = {};", reads.at(statement.form)),
               "  if (draws) holders[ticket = atomic_fetch_add(counter, 1)] =",
               "    get_local_linear_id();", "  barrier(CLK_LOCAL_MEM_FENCE);",
               format("  {} = (!draws || (seen <= ticket && holders[ticket] == "
                      "get_local_linear_id())) + 2 * atomic_load(counter);",
                      variable(statement.number)),
               "  barrier(CLK_LOCAL_MEM_FENCE); }"})
      line(text);
  }

  const Program& program_;
  Usage usage_;
  std::set<std::string> preamble_;
  Definitions definitions_;
  Body body_;
  bool draws_tickets_ = false;
};

} // namespace

std::string source_of(const Program& program) {
  return Printer(program).run();
}

std::string report_of(const Program& program) {
  const Usage usage = usage_of(program);
  std::string text = format("// seed {}, options: {}\n", program.seed, program.options);
  if (program.plant)
    text += format("// culprit = {}\n", program.plant->culprit);
  if (program.spirv_level)
    text += format("// through Clang's SPIR-V at {}\n", *program.spirv_level);
  for (size_t index = 0; index < program.objects.size(); ++index) {
    const Object& object = program.objects[index];
    if (usage.objects[index] && object.passing != Object::declared)
      text +=
          format("// {}: {} elements, {}{}\n", name_of_object(index), object.skipped + object.count,
                 object.is_input ? "random" : "zeros",
                 object.same_as ? ", the same buffer as " + name_of_object(*object.same_as) : "");
  }
  for (const Launch& launch : program.launches) {
    text += format("// {} times: global {}, local {}{}, offset {}", launch.repeats, launch.global,
                   launch.local, launch.names_local_size ? "" : " (not named)", launch.offset);
    for (size_t index = 0; index < launch.arguments.size(); ++index)
      if (usage.variables[index] && program.variables[index].is_argument)
        text += format(", v{} = {:#x}", index, launch.arguments[index]);
    text += '\n';
  }
  return text + source_of(program);
}

} // namespace weft::random

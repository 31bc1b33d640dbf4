#include "print.hpp"

#include "arithmetic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <map>
#include <set>

namespace weft::random {
namespace {

using fmt::format;
using Texts = std::vector<std::string>;

const char* qualifier_of(Space space) {
  constexpr std::array names{"", "global ", "constant ", "local ", "private ", ""};
  return names.at(static_cast<size_t>(space));
}

std::string name_of(Type type) {
  constexpr std::array integers{"char", "short", "int", "long"};
  std::string name = !type.is_integer()
                         ? (type.bits == 32 ? "float" : "double")
                         : (type.is_signed() ? "" : "u") +
                               std::string(integers.at(std::countr_zero(type.bytes())));
  if (type.width > 1)
    name += std::to_string(type.width);
  return type.space == Space::none ? name : qualifier_of(type.space) + name + "*";
}

std::string literal(Type type, Word value) {
  if (type.space != Space::none)
    return format("({})0", name_of(type));
  if (type.width > 1)
    return format("({})({})", name_of(type), literal(type.scalar(), value));
  if (!type.is_integer())
    return type.bits == 32 ? format("as_float({:#x}u)", value)
                           : format("as_double({:#x}ul)", value);
  const auto number = static_cast<int64_t>(value);
  if (number <= -100'000 || number >= 100'000)
    return format("({}){:#x}", name_of(type), wrapped(type.as(Type::unsigned_integer), value));
  return format(fmt::runtime(type != i32  ? "({1}){0}"
                             : number < 0 ? "({0})"
                                          : "{0}"),
                number, name_of(type));
}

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
      const std::string declaration = format("{} v{}", name_of(variable.type), index);
      if (usage_.variables[index] && variable.is_argument)
        parameters.push_back(declaration);
      else if (usage_.variables[index])
        line(declaration + (variable.initial ? " = " + print(*variable.initial) : "") + ";");
    }
    print(program_.body);
    return format(
        "#pragma OPENCL FP_CONTRACT OFF\n{}kernel void k({}) {{\n{}{}}}\n",
        fmt::join(preamble_, ""), fmt::join(parameters, ", "),
        draws_tickets_
            ? format("  local atomic_uint counter;\n  local uint holders[{}];\n", largest_group)
            : "",
        text_);
  }

private:
  void line(const std::string& text) { text_ += std::string(2 * depth_, ' ') + text + '\n'; }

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
      const std::string type = format("Array_{}_{}", element, object.count);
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

  std::string print(const Expression& expression) {
    const Type type = expression.type;
    const std::string name = name_of(type);
    Texts operands;
    for (const Expression& operand : expression.operands)
      operands.push_back(print(operand));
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
      return format("v{}", expression.number);
    case Op::query:
      return print_query(expression.number);
    case Op::address:
      return name_of_object(expression.number) + (type.space == Space::own ? ".at" : "");
    case Op::divide_then_test:
      preamble_.insert(format(
          "{0} divide_{0}({0} a, {0} b) {{ {0} q = a / b; return b == 0 ? a : q; }}\n", name));
      return format("divide_{}({})", name, fmt::join(operands, ", "));
    case Op::choose:
      return format("({})({} ? {} : {})", name, operands[0], operands[1], operands[2]);
    case Op::convert:
    case Op::convert_sat:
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
                 : "(" + place(expression.operands[0], type) + ")";
    }
  }

  std::string place(const Expression& pointer, Type type) {
    return type.width == 1 ? "*" + print(pointer)
                           : format("*({}{}*){}", qualifier_of(pointer.type.space), name_of(type),
                                    print(pointer));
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
    for (const Statement& statement : block)
      print(statement);
  }

  void print_inside(const std::string& opening, const Block& block,
                    const std::string& closing = "}") {
    line(opening + "{");
    ++depth_;
    print(block);
    --depth_;
    line(closing);
  }

  void print(const Statement& statement) {
    const std::string first = statement.values.empty() ? "" : print(statement.values[0]);
    switch (statement.action) {
    case Action::assign:
      return line(format("v{} = {};", statement.number, first));
    case Action::store: {
      const Expression& value = statement.values[1];
      if (value.type.width > 1 && statement.number == 0)
        return line(format("vstore{}({}, 0, {});", value.type.width, print(value), first));
      return line(format("{} = {};", place(statement.values[0], value.type), print(value)));
    }
    case Action::copy:
      return line(
          format("{} = {};", name_of_object(statement.number), name_of_object(statement.form)));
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
    }
  }

  void print_loop(const Statement& loop, const std::string& test) {
    Texts steps;
    for (const Statement& step : loop.blocks[1])
      steps.push_back(format("v{} = {}", step.number, print(step.values[0])));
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
    line(format("v{} = {};", statement.number,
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
        "atomic_load_explicit(&counter, memory_order_relaxed, memory_scope_work_group)",
        "atomic_fetch_or(&counter, 0)", "atomic_load((atomic_uint*)&counter)"};
    for (const std::string& text :
         Texts{format("{{ bool draws = {} != 0; uint ticket = 0;", draws),
               "  if (get_local_linear_id() == 0) atomic_init(&counter, 0);",
               "  barrier(CLK_LOCAL_MEM_FENCE);",
               format("  uint seen = {};", reads.at(statement.form)),
               "  if (draws) holders[ticket = atomic_fetch_add(&counter, 1)] = "
               "get_local_linear_id();",
               "  barrier(CLK_LOCAL_MEM_FENCE);",
               format("  v{} = (!draws || (seen <= ticket && holders[ticket] == "
                      "get_local_linear_id())) + 2 * atomic_load(&counter);",
                      statement.number),
               "  barrier(CLK_LOCAL_MEM_FENCE); }"})
      line(text);
  }

  const Program& program_;
  Usage usage_;
  std::set<std::string> preamble_;
  std::string text_;
  size_t depth_ = 1;
  bool draws_tickets_ = false;
};

} // namespace

std::string name_of_object(size_t index) {
  return format("m{}", index);
}

std::string source_of(const Program& program) {
  return Printer(program).run();
}

std::string report_of(const Program& program) {
  const Usage usage = usage_of(program);
  std::string text = format("// seed {}, options: {}\n", program.seed, program.options);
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

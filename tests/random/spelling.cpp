#include "spelling.hpp"

#include "arithmetic.hpp"

#include <fmt/format.h>

#include <bit>

namespace weft::random {

using fmt::format;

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

std::string name_of_object(size_t index) {
  return format("m{}", index);
}

std::string type_of_array(const Object& object) {
  return format("Array_{}_{}", name_of(object.element), object.count);
}

} // namespace weft::random

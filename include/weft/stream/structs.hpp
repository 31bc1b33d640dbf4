#pragma once

#include <weft/stream/value.hpp>

#include <cstddef>

namespace weft::detail {

template <class Field>
std::string field_declaration(Code& code, const char* name) {
  static_assert(!std::same_as<Field, bool>, "a struct in a stream cannot hold a bool");
  // The prefix keeps a field's name from being one of OpenCL C's words.
  return ' ' + Description<Field>::name(code) + " m_" + name + ';';
}

inline std::string declare_struct(Code& code, std::string name, const std::string& fields) {
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  code.declare("typedef struct {" + fields + " } struct_" + name + ";\n");
  return "struct_" + name;
}

} // namespace weft::detail

// Each scan lets WEFT_DETAIL_EACH reach one more field.
#define WEFT_DETAIL_PARENTHESES ()
#define WEFT_DETAIL_SCAN(...)                                                                      \
  WEFT_DETAIL_SCAN_8(WEFT_DETAIL_SCAN_8(WEFT_DETAIL_SCAN_8(WEFT_DETAIL_SCAN_8(__VA_ARGS__))))
#define WEFT_DETAIL_SCAN_8(...)                                                                    \
  WEFT_DETAIL_SCAN_2(WEFT_DETAIL_SCAN_2(WEFT_DETAIL_SCAN_2(WEFT_DETAIL_SCAN_2(__VA_ARGS__))))
#define WEFT_DETAIL_SCAN_2(...) WEFT_DETAIL_SCAN_1(WEFT_DETAIL_SCAN_1(__VA_ARGS__))
#define WEFT_DETAIL_SCAN_1(...) __VA_ARGS__
#define WEFT_DETAIL_EACH(F, ...) WEFT_DETAIL_SCAN(WEFT_DETAIL_FIRST(F, __VA_ARGS__))
#define WEFT_DETAIL_FIRST(F, field, ...)                                                           \
  F(field) __VA_OPT__(WEFT_DETAIL_AGAIN WEFT_DETAIL_PARENTHESES(F, __VA_ARGS__))
#define WEFT_DETAIL_AGAIN() WEFT_DETAIL_FIRST

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define WEFT_DETAIL_MIRROR(field) decltype(Struct::field) field;
#define WEFT_DETAIL_SAME_PLACE(field) &&offsetof(Struct, field) == offsetof(Mirror, field)
#define WEFT_DETAIL_DECLARE(field) +field_declaration<decltype(Struct::field)>(code, #field)
#define WEFT_DETAIL_MEMBER(field)                                                                  \
  Value<decltype(Struct::field)> field{detail::Expression{whole_ + ".m_" #field}};
#define WEFT_DETAIL_LIST(field) list += this->field.text() + ", ";

/// Lets streams hold a struct. List all its fields in order, outside any namespace:
///   WEFT_STRUCT(Particle, position, velocity, mass);
#define WEFT_STRUCT(Type, ...)                                                                     \
  template <>                                                                                      \
  struct weft::detail::Description<::Type> {                                                       \
    using Struct = ::Type;                                                                         \
    struct Mirror {                                                                                \
      WEFT_DETAIL_EACH(WEFT_DETAIL_MIRROR, __VA_ARGS__)                                            \
    };                                                                                             \
    static_assert(sizeof(Struct) == sizeof(Mirror)                                                 \
                                        WEFT_DETAIL_EACH(WEFT_DETAIL_SAME_PLACE, __VA_ARGS__),     \
                  "WEFT_STRUCT must list all the fields in order, with no packing");               \
    static std::string name(Code& code) {                                                          \
      return declare_struct(code, #Type,                                                           \
                            std::string() WEFT_DETAIL_EACH(WEFT_DETAIL_DECLARE, __VA_ARGS__));     \
    }                                                                                              \
  };                                                                                               \
  template <>                                                                                      \
  class weft::Value<::Type> {                                                                      \
    using Struct = ::Type;                                                                         \
    std::string whole_;                                                                            \
                                                                                                   \
  public:                                                                                          \
    explicit Value(detail::Expression expression) : whole_(std::move(expression.text)) {}          \
    Value(const Struct& value = {}) : Value(detail::from_host(value)) {}                           \
    std::string text() const {                                                                     \
      std::string list;                                                                            \
      WEFT_DETAIL_EACH(WEFT_DETAIL_LIST, __VA_ARGS__)                                              \
      return detail::Trace::current().define(detail::type_name<Struct>(), '{' + list + '}');       \
    }                                                                                              \
    WEFT_DETAIL_EACH(WEFT_DETAIL_MEMBER, __VA_ARGS__)                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

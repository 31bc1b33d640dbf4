// C++'s operators on traced values.
#pragma once

#include <weft/stream/value.hpp>

namespace weft {
namespace detail {

template <class Result, class Meeting, class A, class B>
Value<Result> infix(const A& a, const char* symbol, const B& b) {
  const std::string left = cast<Meeting>(a).text();
  return compute<Result>(left + ' ' + symbol + ' ' + cast<Meeting>(b).text());
}

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
/// The result has the common type of A and `Other`.
#define WEFT_ARITHMETIC(symbol, assignment, Other)                                                 \
  template <class A, class B>                                                                      \
    requires detail::Operands<A, B>                                                                \
  auto operator symbol(const A& a, const B& b) {                                                   \
    using Type = detail::Common<A, Other>;                                                         \
    return detail::infix<Type, Type>(a, #symbol, b);                                               \
  }                                                                                                \
  template <class T, class B>                                                                      \
  Value<T>& operator assignment(Value<T>& a, const B& b) {                                         \
    return a = cast<T>(a symbol b);                                                                \
  }
#define WEFT_COMPARISON(symbol)                                                                    \
  template <class A, class B>                                                                      \
    requires detail::Operands<A, B>                                                                \
  Value<bool> operator symbol(const A& a, const B& b) {                                            \
    static_assert(Scalar<detail::Common<A, B>>, "compare the components of vectors one by one");   \
    return detail::infix<bool, detail::Common<A, B>>(a, #symbol, b);                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_ARITHMETIC(+, +=, B)
WEFT_ARITHMETIC(-, -=, B)
WEFT_ARITHMETIC(*, *=, B)
WEFT_ARITHMETIC(/, /=, B)
WEFT_ARITHMETIC(%, %=, B)
WEFT_ARITHMETIC(&, &=, B)
WEFT_ARITHMETIC(|, |=, B)
WEFT_ARITHMETIC(^, ^=, B)
WEFT_ARITHMETIC(<<, <<=, A)
WEFT_ARITHMETIC(>>, >>=, A)
WEFT_COMPARISON(==)
WEFT_COMPARISON(!=)
WEFT_COMPARISON(<)
WEFT_COMPARISON(<=)
WEFT_COMPARISON(>)
WEFT_COMPARISON(>=)
#undef WEFT_ARITHMETIC
#undef WEFT_COMPARISON

/// Both sides are always computed.
inline Value<bool> operator&&(const Value<bool>& a, const Value<bool>& b) {
  return detail::infix<bool, bool>(a, "&&", b);
}

inline Value<bool> operator||(const Value<bool>& a, const Value<bool>& b) {
  return detail::infix<bool, bool>(a, "||", b);
}

template <Scalar T>
Value<bool> operator!(const Value<T>& value) {
  return detail::compute<bool>('!' + value.text());
}

template <class T>
auto operator-(const Value<T>& value) {
  return detail::compute<detail::Common<T, T>>('-' + value.text());
}

template <class T>
auto operator~(const Value<T>& value) {
  return detail::compute<detail::Common<T, T>>('~' + value.text());
}

} // namespace weft

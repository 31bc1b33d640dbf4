// OpenCL's built-in functions on traced values. A lambda calls them without a namespace.
#pragma once

#include <weft/stream/operators.hpp>

namespace weft {
namespace detail {

/// Integers count as floats for the functions of real numbers.
template <class T>
using Real = std::conditional_t<std::integral<T>, float, T>;

template <class Result, class Meeting, class... Arguments>
Value<Result> call(const char* name, const Arguments&... arguments) {
  std::string list;
  ((list += ", " + cast<Meeting>(arguments).text()), ...);
  return compute<Result>(name + ('(' + list.substr(2)) + ')');
}

template <class T>
constexpr bool holds_integers() {
  if constexpr (ShortVector<T>)
    return std::integral<Component<T>>;
  else
    return std::integral<T>;
}

} // namespace detail

#define WEFT_UNARY(name)                                                                           \
  template <class T>                                                                               \
  auto name(const Value<T>& x) {                                                                   \
    return detail::call<detail::Real<T>, detail::Real<T>>(#name, x);                               \
  }
#define WEFT_BINARY(name)                                                                          \
  template <class A, class B>                                                                      \
    requires detail::Operands<A, B>                                                                \
  auto name(const A& a, const B& b) {                                                              \
    using T = detail::Real<detail::Common<A, B>>;                                                  \
    return detail::call<T, T>(#name, a, b);                                                        \
  }
#define WEFT_TERNARY(name)                                                                         \
  template <class A, class B, class C>                                                             \
    requires(detail::Traced<A> || detail::Traced<B> || detail::Traced<C>)                          \
  auto name(const A& a, const B& b, const C& c) {                                                  \
    using T = detail::Real<detail::Common<detail::Common<A, B>, C>>;                               \
    return detail::call<T, T>(#name, a, b, c);                                                     \
  }
// clang-format off
WEFT_UNARY(acos) WEFT_UNARY(asin) WEFT_UNARY(atan) WEFT_UNARY(cbrt) WEFT_UNARY(ceil)
WEFT_UNARY(cos) WEFT_UNARY(cosh) WEFT_UNARY(erf) WEFT_UNARY(exp) WEFT_UNARY(exp2)
WEFT_UNARY(expm1) WEFT_UNARY(fabs) WEFT_UNARY(floor) WEFT_UNARY(log) WEFT_UNARY(log10)
WEFT_UNARY(log1p) WEFT_UNARY(log2) WEFT_UNARY(normalize) WEFT_UNARY(round) WEFT_UNARY(rsqrt)
WEFT_UNARY(sin) WEFT_UNARY(sinh) WEFT_UNARY(sqrt) WEFT_UNARY(tan) WEFT_UNARY(tanh)
WEFT_UNARY(trunc)
WEFT_BINARY(atan2) WEFT_BINARY(copysign) WEFT_BINARY(cross) WEFT_BINARY(fmax) WEFT_BINARY(fmin)
WEFT_BINARY(fmod) WEFT_BINARY(hypot) WEFT_BINARY(pow)
WEFT_TERNARY(fma) WEFT_TERNARY(mix) WEFT_TERNARY(smoothstep)
#undef WEFT_UNARY
#undef WEFT_BINARY
#undef WEFT_TERNARY

template <class A, class B>
  requires detail::Operands<A, B>
auto min(const A& a, const B& b) {
  return detail::call<detail::Common<A, B>, detail::Common<A, B>>("min", a, b);
}
// clang-format on

template <class A, class B>
  requires detail::Operands<A, B>
auto max(const A& a, const B& b) {
  return detail::call<detail::Common<A, B>, detail::Common<A, B>>("max", a, b);
}

template <class T, class Low, class High>
auto clamp(const Value<T>& x, const Low& low, const High& high) {
  return weft::min(weft::max(x, low), high);
}

template <class T>
Value<T> abs(const Value<T>& x) {
  // OpenCL's abs gives an unsigned type.
  const std::string function =
      detail::holds_integers<T>() ? "as_" + builtin_name<T>() + "(abs(" : "(fabs(";
  return detail::compute<T>(function + x.text() + "))");
}

template <Scalar T>
Value<bool> isnan(const Value<T>& x) {
  return detail::call<bool, detail::Real<T>>("isnan", x);
}

template <std::integral T>
Value<T> popcount(const Value<T>& x) {
  return detail::call<T, T>("popcount", x);
}

template <ShortVector T>
Value<Component<T>> dot(const Value<T>& a, const std::type_identity_t<Value<T>>& b) {
  return detail::call<Component<T>, T>("dot", a, b);
}

template <ShortVector T>
Value<Component<T>> length(const Value<T>& x) {
  return detail::call<Component<T>, T>("length", x);
}

/// The same bits as another type of the same size.
template <class To, class From>
Value<To> bit_cast(const Value<From>& x) {
  static_assert(sizeof(To) == sizeof(From), "bit_cast needs types of one size");
  return detail::compute<To>("as_" + builtin_name<To>() + '(' + x.text() + ')');
}

} // namespace weft

// A lambda runs once, on the host, with Values for arguments. What it does to them is written down
// as OpenCL C.
#pragma once

#include <weft/stream/node.hpp>

#include <utility>

namespace weft {

template <class T>
class Value;

/// The type of positions in a stream.
using Index = int64_t;

namespace detail {

/// Collects what Values do on this thread, for as long as it lives.
class Trace {
public:
  Trace() : outer_(std::exchange(innermost(), this)) {}
  ~Trace() { innermost() = outer_; }
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  static Trace& current() {
    if (!innermost())
      throw Error(CL_INVALID_OPERATION, "a traced value was used outside a stream's lambda");
    return *innermost();
  }

  template <class... Parts>
  void line(const Parts&... parts) {
    ((code.text += "  ") += ... += parts) += '\n';
  }

  std::string new_name() { return 'v' + std::to_string(names_++); }

  /// Returns the name of a new variable.
  std::string define(const std::string& type, const std::string& expression) {
    const std::string name = new_name();
    line(type, ' ', name, " = ", expression, ';');
    return name;
  }

  Code code;

private:
  static Trace*& innermost() {
    thread_local Trace* trace = nullptr;
    return trace;
  }

  Trace* outer_;
  size_t names_ = 0;
};

/// An OpenCL C expression that has no effect and is cheap to repeat.
struct Expression {
  std::string text;
};

/// WEFT_STRUCT specialises this.
template <class T>
struct Description {
  static_assert(
      Scalar<T> || ShortVector<T>,
      "a stream holds numbers, cl_float4 and its kin, and structs declared with WEFT_STRUCT");
  static std::string name(Code& /*code*/) { return builtin_name<T>(); }
};

/// Also declares the type in the code being traced.
template <class T>
std::string type_name() {
  return Description<T>::name(Trace::current().code);
}

template <class T>
Value<T> compute(const std::string& expression) {
  const std::string type = type_name<T>();
  return Value<T>(Expression{Trace::current().define(type, expression)});
}

template <class T>
Expression from_host(const T& value) {
  if constexpr (std::same_as<T, bool>) {
    return {value ? "true" : "false"};
  } else {
    const std::string type = type_name<T>();
    return {Trace::current().code.constant(value, type)};
  }
}

template <class T>
struct Plain {
  using Type = T;
};
template <class T>
struct Plain<Value<T>> {
  using Type = T;
};

/// T for both T and Value<T>.
template <class T>
using PlainType = typename Plain<std::remove_cvref_t<T>>::Type;

template <class T>
concept Traced = !std::same_as<PlainType<T>, std::remove_cvref_t<T>>;

template <class T>
concept Operand = Scalar<PlainType<T>> || ShortVector<PlainType<T>>;

template <class A, class B>
concept Operands = (Traced<A> || Traced<B>) && Operand<A> && Operand<B>;

/// The type in which two operands meet: as in C++ for scalars, and a vector's if there is one.
template <class A, class B>
auto common_value() {
  if constexpr (Scalar<A> && Scalar<B>) {
    return decltype(A{} + B{}){};
  } else {
    static_assert(std::same_as<A, B> || Scalar<A> || Scalar<B>, "the types differ: use weft::cast");
    return std::conditional_t<Scalar<A>, B, A>{};
  }
}
template <class A, class B>
using Common = decltype(common_value<PlainType<A>, PlainType<B>>());

} // namespace detail

/// Converts as C++ does. A scalar is repeated to make a vector.
template <class To, class From>
Value<To> cast(const From& from) {
  using Given = detail::PlainType<From>;
  if constexpr (std::same_as<Given, To>)
    return from;
  else if constexpr (!detail::Traced<From> && Scalar<Given> && Scalar<To>)
    return Value<To>(static_cast<To>(from));
  else if constexpr (Scalar<Given> && Scalar<To>)
    return detail::compute<To>('(' + builtin_name<To>() + ')' + from.text());
  else if constexpr (Scalar<Given>)
    return detail::compute<To>('(' + builtin_name<To>() + ")(" + cast<Component<To>>(from).text() +
                               ')');
  else {
    static_assert(sizeof(To) / sizeof(Component<To>) == sizeof(Given) / sizeof(Component<Given>),
                  "the vectors' lengths differ");
    return detail::compute<To>("convert_" + builtin_name<To>() + '(' + Value<Given>(from).text() +
                               ')');
  }
}

/// A number or short vector inside a kernel. Assigning to one gives it a new meaning from there on.
template <class T>
class Value {
  static_assert(
      Scalar<T> || ShortVector<T>,
      "a stream holds numbers, cl_float4 and its kin, and structs declared with WEFT_STRUCT");

public:
  explicit Value(detail::Expression expression) : text_(std::move(expression.text)) {}
  Value(const T& value) : Value(detail::from_host(value)) {}

  template <Scalar Other>
    requires Scalar<T>
  Value(const Value<Other>& other) : Value(cast<T>(other)) {}

  /// A vector from its components.
  template <class... Parts>
    requires(sizeof...(Parts) > 1)
  Value(const Parts&... parts) {
    static_assert(sizeof...(Parts) == std::extent_v<decltype(T::s)>,
                  "give one value for each component");
    std::string list;
    ((list += ", " + cast<Component<T>>(parts).text()), ...);
    *this = detail::compute<T>('(' + builtin_name<T>() + ")(" + list.substr(2) + ')');
  }

  const std::string& text() const { return text_; }

  /// A vector's component.
  auto operator[](size_t index) const {
    if (index >= std::extent_v<decltype(T::s)>)
      throw Error(CL_INVALID_VALUE,
                  builtin_name<T>() + " has no component " + std::to_string(index));
    return Value<Component<T>>(detail::Expression{text_ + ".s" + "0123456789abcdef"[index]});
  }

  explicit operator bool() const {
    static_assert(sizeof(T) == 0, "a traced value cannot steer C++'s if, while or ?:. Use "
                                  "weft::select, weft::loop or weft::loop_while");
    return false;
  }

private:
  std::string text_;
};

/// An integer that is written into the source, for a divisor or a trip count that the compiler
/// should know. Each new value means a new build.
template <std::integral T>
Value<T> literal(T value) {
  return detail::compute<T>('(' + builtin_name<T>() + ')' +
                            std::to_string(static_cast<uint64_t>(value)) + "UL");
}

} // namespace weft

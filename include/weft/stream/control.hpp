// Selection and loops inside a traced lambda.
#pragma once

#include <weft/stream/operators.hpp>

#include <tuple>

namespace weft {
namespace detail {

/// The variables that a loop carries: one value or a tuple of them.
template <class T>
class Carried {
public:
  explicit Carried(const Value<T>& start)
      : name_(Trace::current().define(type_name<T>(), start.text())) {}

  /// A copy, which keeps its value when the variable gets its next.
  Value<T> get() const { return compute<T>(name_); }

  template <class Next>
  void set(const Next& next) const {
    Trace::current().line(name_ + " = " + cast<T>(next).text() + ';');
  }

private:
  std::string name_;
};

template <class... Parts>
class Carried<std::tuple<Parts...>> {
public:
  explicit Carried(const std::tuple<Parts...>& start)
      : parts_(std::apply(
            [](const auto&... parts) { return std::tuple{Carried<PlainType<Parts>>(parts)...}; },
            start)) {}

  auto get() const {
    return std::apply([](const auto&... parts) { return std::tuple{parts.get()...}; }, parts_);
  }

  template <class Next>
  void set(const Next& next) const {
    [&]<size_t... I>(std::index_sequence<I...>) {
      (std::get<I>(parts_).set(std::get<I>(next)), ...);
    }(std::index_sequence_for<Parts...>());
  }

private:
  std::tuple<Carried<PlainType<Parts>>...> parts_;
};

} // namespace detail

/// `yes` where the condition holds, and `no` elsewhere. Both are computed.
template <class A, class B>
auto select(const Value<bool>& condition, const A& yes, const B& no) {
  using Yes = detail::PlainType<A>;
  using T = std::conditional_t<std::same_as<Yes, detail::PlainType<B>>, Yes, detail::Common<A, B>>;
  const std::string first = cast<T>(yes).text();
  return detail::compute<T>(condition.text() + " ? " + first + " : " + cast<T>(no).text());
}

/// Replaces the state, a value or a std::tuple of them, by step(state) while go_on(state) holds.
template <class State, class Condition, class Step>
auto loop_while(const State& start, Condition go_on, Step step) {
  const detail::Carried<detail::PlainType<State>> state(start);
  detail::Trace& trace = detail::Trace::current();
  trace.line("for (;;) {");
  const auto now = state.get();
  trace.line("if (!" + Value<bool>(go_on(now)).text() + ") break;");
  state.set(step(now));
  trace.line("}");
  return state.get();
}

/// Replaces the state by step(turn, state) for each turn from 0 up to `turns`.
template <class Count, class State, class Step>
auto loop(const Count& turns, const State& start, Step step) {
  using Turn = detail::PlainType<Count>;
  const std::string end = Value<Turn>(turns).text();
  const detail::Carried<detail::PlainType<State>> state(start);
  detail::Trace& trace = detail::Trace::current();
  const std::string turn = trace.new_name();
  trace.line("for (" + builtin_name<Turn>() + ' ' + turn + " = 0; " + turn + " < " + end + "; ++" +
             turn + ") {");
  state.set(step(Value<Turn>(detail::Expression{turn}), state.get()));
  trace.line("}");
  return state.get();
}

} // namespace weft

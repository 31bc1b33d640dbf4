#pragma once

#include <weft/stream/core.hpp>

#include <functional>

namespace weft {

/// A copy of `target` in which each value is combined into the element at its index, in no
/// particular order. Indices count through all axes; one outside the target is ignored.
template <class T, std::integral Position, class Values, class Combine = std::plus<>>
Stream<T> scatter(const Stream<T>& target, const Stream<Position>& indices, const Values& values,
                  Combine combine = {}) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "scatter needs elements of 4 or 8 bytes");
  const Shape shape = detail::shape_of(indices, values);
  const Device device = target.node()->device ? target.device() : indices.device();
  const Vector<T> result = map([](const auto& value) { return value; }, target).on(device).vector();

  detail::Trace trace;
  const std::string type = detail::type_name<T>(), word = sizeof(T) == 4 ? "uint" : "ulong";
  const std::string place = cast<uint64_t>(detail::operand(indices, shape)).text();
  trace.line("if (" + place + " >= " + trace.code.constant<uint64_t>(target.size()) + ") return;");
  const Value<T> value = cast<T>(detail::operand(values, shape));
  if constexpr (std::integral<T> && sizeof(T) == 4 && std::same_as<Combine, std::plus<>>) {
    trace.line("atomic_add(out0 + " + place + ", (uint)" + value.text() + ");");
  } else {
    trace.line("union { " + word + " bits; " + type + " value; } seen, wanted;");
    trace.line(word + " found = out0[" + place + "];");
    trace.line("do { seen.bits = found;");
    trace.line(
        "wanted.value = " + cast<T>(combine(detail::compute<T>("seen.value"), value)).text() + ';');
    trace.line(std::string("found = ") + (sizeof(T) == 4 ? "atomic" : "atom") + "_cmpxchg(out0 + " +
               place + ", seen.bits, wanted.bits);");
    trace.line("} while (found != seen.bits);");
  }
  detail::Program program(trace.code, {word}, shape.size());
  program.prepare(device);
  program.run({result}, 0, shape.size());
  return Stream<T>(result).reshape(target.shape());
}

} // namespace weft

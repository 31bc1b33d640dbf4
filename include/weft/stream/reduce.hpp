#pragma once

#include <weft/stream/groups.hpp>

#include <functional>

namespace weft {
namespace detail {

/// Shortens an axis up to 64 times. Neighbouring work-items read neighbouring elements: those of
/// the later axes, or else of the same tile. That suits a GPU's warps and a CPU's vectors alike.
template <class T, class Combine>
Stream<T> fold(const Stream<T>& stream, size_t axis, Combine combine) {
  constexpr size_t depth = 64;
  // A CPU thread reads its tile in order only if the vectors that it has in flight span a row.
  const size_t widest = stream.device().is(Kind::gpu) ? 256 : 64;
  const size_t length = stream.shape()[axis], inner = stream.shape().stride(axis);
  const size_t width = inner >= widest || length <= depth ? 1
                       : length <= depth * depth          ? depth / 2
                                                          : widest;
  const size_t tile = width * depth;
  const Shape shape =
      stream.shape().with(axis, length / tile * width + std::min(width, length % tile));

  Trace trace;
  Code& code = trace.code;
  const bool is_last = axis + 1 == shape.rank();
  const std::string step = std::to_string(width),
                    part = trace.define("index", position(code, shape, axis));
  const std::string first = trace.define("index", part + " / " + step + " * " +
                                                      std::to_string(tile - width) + " + " + part);
  const std::string end = code.size(length), stride = is_last ? "1" : code.size(inner);
  std::string base = is_last ? "0" : "i % " + stride;
  if (axis > 0)
    base += " + i / " + code.size(shape[axis] * inner) + " * " + code.size(length * inner);
  base = trace.define("index", base);
  const auto at = [&](const std::string& place) {
    return element(stream, base + " + " + place + " * " + stride);
  };

  const std::string total = trace.define(type_name<T>(), at(first).text());
  trace.line("for (int turn = 1; turn < " + std::to_string(depth) + "; ++turn) {");
  const std::string next = trace.define("index", first + " + turn * " + step);
  trace.line(length % tile ? "if (" + next + " < " + end + ") {" : "{");
  const Value<T> so_far = compute<T>(total);
  trace.line(total + " = " + cast<T>(combine(so_far, at(next))).text() + "; }}");
  return finish(compute<T>(total), shape);
}

/// Reduces each of `rows` rows that lie end to end, with `start`. A group takes a part of a row.
template <class T, class Combine>
Stream<T> reduce_in_groups(const Stream<T>& stream, size_t rows, const T& start, Combine combine) {
  constexpr size_t depth = 64;
  Groups groups(stream.device(), sizeof(T));
  Trace& trace = groups.trace;
  const size_t length = stream.size() / rows, part = groups.width() * depth,
               parts = (length + part - 1) / part;
  const std::string row_parts = trace.code.size(parts), row_length = trace.code.size(length),
                    most = std::to_string(part);
  trace.line("const index skipped = group % " + row_parts + " * " + most + ';');
  trace.line("const index first = group / " + row_parts + " * " + row_length + " + skipped;");
  trace.line("const int length = min(" + row_length + " - skipped, (index)" + most + ");");
  const auto add = [&](const std::string& total, const std::string& more) {
    groups.assign_combined<T>(total, combine, total, more);
  };

  groups.declare_local(type_name<T>(), "totals", groups.width());
  groups.block("if (lane < length)", [&] {
    const std::string total = trace.define(type_name<T>(), element(stream, "first + lane").text());
    trace.line("#pragma unroll 8");
    groups.block("for (int k = lane + width; k < length; k += width)",
                 [&] { add(total, trace.code.read(stream.node(), "first + k")); });
    trace.line("totals[lane] = " + total + ';');
  });
  groups.block("for (int step = width / 2; step > 0; step /= 2)", [&] {
    groups.barrier();
    groups.block("if (lane < step && lane + step < length)",
                 [&] { add("totals[lane]", "totals[lane + step]"); });
  });
  groups.block("if (lane == 0)", [&] {
    if (parts == 1)
      groups.assign_combined<T>("out0[group]", combine, Value<T>(start).text(), "totals[0]");
    else
      trace.line("out0[group] = totals[0];");
  });
  const Stream<T> totals =
      groups.run(Vector<T>(rows * parts, stream.device()), rows * parts, stream.size() + part);
  return parts == 1 ? totals : reduce_in_groups(totals, rows, start, combine);
}

} // namespace detail

/// Combines the elements along one axis, and `start`, which removes that axis. The order is not
/// specified, so `combine` should be associative and commutative.
template <class T, class Combine = std::plus<>>
Stream<T> reduce_axis(Stream<T> stream, size_t axis, const std::type_identity_t<T>& start = {},
                      Combine combine = {}) {
  const bool is_empty = stream.shape()[axis] == 0;
  std::vector<size_t> lengths = stream.shape().lengths();
  lengths.erase(lengths.begin() + axis);
  const Shape shape = lengths.empty() ? Shape(1) : Shape(lengths);
  if (is_empty)
    return generate(shape.size(), [&](const auto&) { return Value<T>(start); })
        .reshape(shape)
        .on(stream.device());
  // Most lanes would idle on many short rows.
  const size_t rows = shape.size(), length = stream.shape()[axis];
  if (rows > 0 && stream.shape().stride(axis) == 1 && length >= std::min<size_t>(rows, 512) &&
      detail::suits_groups(stream))
    return detail::reduce_in_groups(stream, rows, start, combine).reshape(shape);
  for (bool first = true; stream.shape()[axis] > 1; first = false) {
    if (!first)
      evaluate(stream);
    stream = detail::fold(stream, axis, combine);
  }
  return map([&](const auto& total) { return cast<T>(combine(Value<T>(start), total)); }, stream)
      .reshape(shape);
}

/// The same for all the elements, read back to the host.
template <class T, class Combine = std::plus<>>
T reduce(const Stream<T>& stream, const std::type_identity_t<T>& start = {}, Combine combine = {}) {
  return reduce_axis(stream.reshape(stream.size()), 0, start, combine).read()[0];
}

} // namespace weft

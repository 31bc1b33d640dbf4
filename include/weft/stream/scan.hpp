#pragma once

#include <weft/stream/chunks.hpp>

#include <functional>

namespace weft {
namespace detail {

/// Traces the adding of a chunk's later elements to `total`, with a statement after each.
template <class T, class Combine>
void accumulate(Chunks& chunks, const Stream<T>& stream, const std::string& total, Combine combine,
                const std::string& after) {
  chunks.each(1, [&] {
    const Value<T> so_far = compute<T>(total);
    chunks.trace.line(total + " = " + cast<T>(combine(so_far, element(stream, "j"))).text() + "; " +
                      after);
  });
}

template <class T, class Combine>
Stream<T> chunk_totals(const Stream<T>& stream, Combine combine) {
  Chunks chunks(stream);
  const std::string total = chunks.trace.define(type_name<T>(), element(stream, "first").text());
  accumulate(chunks, stream, total, combine, "");
  chunks.trace.line("out0[i] = " + total + ';');
  return chunks.run<T>(chunks.count());
}

template <class T, class Predicate>
Stream<Index> count_in_chunks(const Stream<T>& stream, Predicate keep) {
  Chunks chunks(stream);
  chunks.trace.line("index kept = 0;");
  chunks.each(0, [&] {
    chunks.trace.line("kept += " + Value<bool>(keep(element(stream, "j"))).text() + ';');
  });
  chunks.trace.line("out0[i] = kept;");
  return chunks.run<Index>(chunks.count());
}

} // namespace detail

/// Each element combined with all those before it, through all axes. `combine` must be associative.
template <class T, class Combine = std::plus<>>
Stream<T> scan(const Stream<T>& stream, Combine combine = {}) {
  detail::Chunks chunks(stream);
  detail::Trace& trace = chunks.trace;
  const std::string total =
      trace.define(detail::type_name<T>(), detail::element(stream, "first").text());
  if (chunks.count() > 1) {
    const Stream<T> before = scan(detail::chunk_totals(stream, combine), combine);
    trace.line("if (i > 0) {");
    const Value<T> carried = detail::element(before, "i - 1");
    trace.line(total + " = " + cast<T>(combine(carried, detail::compute<T>(total))).text() + "; }");
  }
  trace.line("out0[first] = " + total + ';');
  detail::accumulate(chunks, stream, total, combine, "out0[j] = " + total + ';');
  return chunks.run<T>(stream.size()).reshape(stream.shape());
}

/// `start` combined with the elements before each position.
template <class T, class Combine = std::plus<>>
Stream<T> exclusive_scan(const Stream<T>& stream, const std::type_identity_t<T>& start = {},
                         Combine combine = {}) {
  detail::Trace trace;
  const std::string first = Value<T>(start).text();
  const auto shifted =
      detail::compute<T>("i == 0 ? " + first + " : " + trace.code.read(stream.node(), "i - 1"));
  return scan(detail::finish(shifted, stream.shape()), combine);
}

/// The elements for which `keep` holds, in their order.
template <class T, class Predicate>
Stream<T> filter(const Stream<T>& stream, Predicate keep) {
  if (stream.size() == 0)
    return stream.reshape(0);
  const Stream<Index> ends = scan(detail::count_in_chunks(stream, keep));
  Index total = 0;
  ends.vector().read_bytes(&total, (ends.size() - 1) * sizeof total, sizeof total).wait();

  detail::Chunks chunks(stream);
  detail::Trace& trace = chunks.trace;
  trace.line("index next = i > 0 ? " + trace.code.read(ends.node(), "i - 1") + " : 0;");
  trace.line("const index stop = " + trace.code.read(ends.node(), "i") + ';');
  // Writing each element and moving on only after one that is kept leaves nothing to mispredict.
  chunks.each(0, [&] {
    trace.line("if (next == stop) break;");
    const Value<T> value = detail::element(stream, "j");
    trace.line("out0[next] = " + value.text() + ';');
    trace.line("next += " + Value<bool>(keep(value)).text() + ';');
  });
  return chunks.run<T>(total);
}

} // namespace weft

// The kernels of a filter. Each part of a stream counts what it keeps, and a scan of the counts
// tells where it puts that.
#pragma once

#include <weft/stream/running_totals.hpp>

#include <functional>

namespace weft::detail {

inline size_t last_of(const Stream<Index>& ends) {
  Index last = 0;
  ends.vector().read_bytes(&last, (ends.size() - 1) * sizeof last, sizeof last).wait();
  return last;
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

template <class T, class Predicate>
Stream<T> filter_in_chunks(const Stream<T>& stream, Predicate keep) {
  const Stream<Index> ends = scan_in_chunks(count_in_chunks(stream, keep), std::plus<>());
  Chunks chunks(stream);
  Trace& trace = chunks.trace;
  trace.line("index next = i > 0 ? " + trace.code.read(ends.node(), "i - 1") + " : 0;");
  trace.line("const index stop = " + trace.code.read(ends.node(), "i") + ';');
  // Writing each element and moving on only after one that is kept leaves nothing to mispredict.
  chunks.each(0, [&] {
    trace.line("if (next == stop) break;");
    const Value<T> value = element(stream, "j");
    trace.line("out0[next] = " + value.text() + ';');
    trace.line("next += " + Value<bool>(keep(value)).text() + ';');
  });
  return chunks.run<T>(last_of(ends));
}

template <class T, class Predicate>
Stream<Index> count_in_tiles(const Stream<T>& stream, Predicate keep) {
  Tiles tiles(stream);
  Trace& trace = tiles.trace;
  trace.line("local int total;");
  trace.line("if (lane == 0) total = 0;");
  tiles.barrier();
  trace.line("int kept = 0;");
  tiles.each_across("length", [&] {
    trace.line("kept += " + Value<bool>(keep(element(stream, "first + k"))).text() + ';');
  });
  trace.line("atomic_add(&total, kept);");
  tiles.barrier();
  trace.line("if (lane == 0) out0[group] = total;");
  return tiles.template run<Index>(tiles.count());
}

template <class T, class Predicate>
Stream<T> filter_in_tiles(const Stream<T>& stream, Predicate keep) {
  const Stream<Index> ends = scan_in_tiles(count_in_tiles(stream, keep), std::plus<>());
  Tiles tiles(stream);
  Trace& trace = tiles.trace;
  tiles.declare_local("int", "counts", tiles.width());
  tiles.declare_local("ushort", "sources", tiles.size());
  tiles.load();
  trace.line("int kept = 0;"); // A bit for each element of the run
  tiles.each_in_run(0, [&] {
    trace.line("kept |= (int)" + Value<bool>(keep(compute<T>("tile[k]"))).text() + " << turn;");
  });
  trace.line("counts[lane] = popcount(kept);");
  tiles.template scan_lanes<int>("counts", "width", std::plus<>());
  trace.line("int next = counts[lane] - popcount(kept);");
  tiles.each_in_run(0, [&] { trace.line("if (kept >> turn & 1) sources[next++] = k;"); });
  tiles.barrier();
  trace.line("const index start = group > 0 ? " + trace.code.read(ends.node(), "group - 1") +
             " : 0;");
  trace.line("const int room = " + trace.code.read(ends.node(), "group") + " - start;");
  trace.line("const int total = min(counts[width - 1], room);");
  tiles.each_across("total", [&] { trace.line("out0[start + k] = tile[sources[k]];"); });
  return tiles.template run<T>(last_of(ends));
}

} // namespace weft::detail

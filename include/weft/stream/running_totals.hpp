// The kernels of a scan. Each part of a stream gives its total, and a scan of those tells each
// where it starts.
#pragma once

#include <weft/stream/chunks.hpp>
#include <weft/stream/groups.hpp>

namespace weft::detail {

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

template <class T, class Combine>
Stream<T> scan_in_chunks(const Stream<T>& stream, Combine combine) {
  Chunks chunks(stream);
  Trace& trace = chunks.trace;
  const std::string total = trace.define(type_name<T>(), element(stream, "first").text());
  if (chunks.count() > 1) {
    const Stream<T> before = scan_in_chunks(chunk_totals(stream, combine), combine);
    trace.line("if (i > 0) {");
    const Value<T> carried = element(before, "i - 1");
    trace.line(total + " = " + cast<T>(combine(carried, compute<T>(total))).text() + "; }");
  }
  trace.line("out0[first] = " + total + ';');
  accumulate(chunks, stream, total, combine, "out0[j] = " + total + ';');
  return chunks.run<T>(stream.size());
}

/// Leaves in the local array `totals` what the loaded tile comes to at the end of each lane's run.
template <class T, class Combine>
void total_runs(Tiles<T>& tiles, Combine combine) {
  tiles.declare_local(type_name<T>(), "totals", tiles.width());
  tiles.block("if (lane < live)", [&] {
    const std::string total = tiles.trace.define(type_name<T>(), "tile[lane * depth]");
    tiles.each_in_run(1,
                      [&] { tiles.template assign_combined<T>(total, combine, total, "tile[k]"); });
    tiles.trace.line("totals[lane] = " + total + ';');
  });
  tiles.template scan_lanes<T>("totals", "live", combine);
}

template <class T, class Combine>
Stream<T> tile_totals(const Stream<T>& stream, Combine combine) {
  Tiles tiles(stream);
  tiles.load();
  total_runs(tiles, combine);
  tiles.trace.line("if (lane == 0) out0[group] = totals[live - 1];");
  return tiles.template run<T>(tiles.count());
}

template <class T, class Combine>
Stream<T> scan_in_tiles(const Stream<T>& stream, Combine combine) {
  Tiles tiles(stream);
  const auto add = [&](const std::string& before, const std::string& target) {
    tiles.template assign_combined<T>(target, combine, before, target);
  };
  tiles.load();
  if (tiles.count() > 1) {
    const Stream<T> before = scan_in_tiles(tile_totals(stream, combine), combine);
    tiles.block("if (lane == 0 && group > 0)",
                [&] { add(tiles.trace.code.read(before.node(), "group - 1"), "tile[0]"); });
  }
  total_runs(tiles, combine);
  tiles.block("if (lane > 0 && lane < live)",
              [&] { add("totals[lane - 1]", "tile[lane * depth]"); });
  tiles.each_in_run(1, [&] { add("tile[k - 1]", "tile[k]"); });
  tiles.barrier();
  tiles.each_across("length", [&] { tiles.trace.line("out0[first + k] = tile[k];"); });
  return tiles.template run<T>(stream.size());
}

} // namespace weft::detail

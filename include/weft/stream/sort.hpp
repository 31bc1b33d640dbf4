#pragma once

#include <weft/stream/control.hpp>
#include <weft/stream/math.hpp>
#include <weft/stream/scan.hpp>

namespace weft {
namespace detail {

template <class Key>
using KeyBits = std::conditional_t<(sizeof(Key) > 4), uint64_t, uint32_t>;

/// Bits whose order as an unsigned number is that of the keys.
template <class Key>
Value<KeyBits<Key>> ordered_bits(const Value<Key>& key) {
  static_assert(Scalar<Key>, "a key to sort by must be a number");
  using Bits = KeyBits<Key>;
  const Value<Bits> sign = literal(Bits{1} << (8 * sizeof(Key) - 1));
  if constexpr (std::floating_point<Key>) {
    const Value<Bits> bits = weft::bit_cast<Bits>(key);
    return bits ^ select(bits >= sign, literal(~Bits{0}), sign);
  } else {
    return std::is_signed_v<Key> ? cast<Bits>(key) + sign : cast<Bits>(key);
  }
}

/// Traces one digit of an element's key.
template <class T, class KeyOf>
std::string digit_of(const Value<T>& value, KeyOf key_of, unsigned shift, uint32_t digits) {
  const auto rest = cast<uint32_t>(ordered_bits(key_of(value)) >> shift);
  return '(' + rest.text() + " % " + std::to_string(digits) + ')';
}

// These two order the elements by one digit of their keys, and keep the order of equal ones. Each
// part counts its digits, and a scan of the counts tells where it puts its elements of each.

constexpr unsigned chunk_digit_bits = 8;

template <class Count, class T, class KeyOf>
Stream<T> sort_in_chunks(const Stream<T>& stream, KeyOf key_of, unsigned shift,
                         const Vector<T>& output) {
  constexpr uint32_t digits = 1U << chunk_digit_bits;
  const std::string table = "index table[" + std::to_string(digits) + "];",
                    each_digit = "for (int d = 0; d < " + std::to_string(digits) + "; ++d) ",
                    place = "d * (index)items + i";
  const auto entry = [&](const Value<T>& value) {
    return "table[" + digit_of(value, key_of, shift, digits) + ']';
  };

  const Stream<Count> places = [&] {
    Chunks chunks(stream);
    chunks.trace.line(table + each_digit + "table[d] = 0;");
    chunks.each(0, [&] { chunks.trace.line("++" + entry(element(stream, "j")) + ';'); });
    chunks.trace.line(each_digit + "out0[" + place + "] = table[d];");
    return exclusive_scan(chunks.run<Count>(digits * chunks.count()));
  }();

  Chunks chunks(stream);
  chunks.trace.line(table + each_digit +
                    "table[d] = " + chunks.trace.code.read(places.node(), place) + ';');
  chunks.each(0, [&] {
    const Value<T> value = element(stream, "j");
    const std::string target = entry(value);
    chunks.trace.line("out0[" + target + "++] = " + value.text() + ';');
  });
  return chunks.run(output);
}

constexpr unsigned tile_digit_bits = 4;

template <class Count, class T, class KeyOf>
Stream<T> sort_in_tiles(const Stream<T>& stream, KeyOf key_of, unsigned shift,
                        const Vector<T>& output) {
  constexpr uint32_t digits = 1U << tile_digit_bits;
  const std::string row = std::to_string(digits),
                    each_digit = "for (int d = 0; d < " + row + "; ++d) ",
                    share_digits = "for (int d = lane; d < " + row + "; d += width) ",
                    place = "d * (index)get_num_groups(0) + group";
  const auto digit = [&](const Value<T>& value) { return digit_of(value, key_of, shift, digits); };

  const Stream<Count> places = [&] {
    Tiles tiles(stream);
    tiles.declare_local("int", "counts", digits);
    tiles.trace.line(share_digits + "counts[d] = 0;");
    tiles.barrier();
    tiles.each_across("length", [&] {
      tiles.trace.line("atomic_inc(&counts[" + digit(element(stream, "first + k")) + "]);");
    });
    tiles.barrier();
    tiles.trace.line(share_digits + "out0[" + place + "] = counts[d];");
    return exclusive_scan(tiles.template run<Count>(digits * tiles.count()));
  }();

  // The same again within the tile, with its runs for parts, so that writes come in long rows.
  Tiles tiles(stream);
  Trace& trace = tiles.trace;
  // A gap after each row of the table spreads the rows over the banks of local memory.
  const auto entry = [&](const std::string& number) {
    return "table[" + number + " + (uint)(" + number + ") / " + row + " * 2]";
  };
  const auto own_entry = [&] { return entry(digit(compute<T>("tile[k]")) + " * width + lane"); };
  const std::string in_row = "table[lane * (" + row + " + 2) + d]";
  tiles.declare_local("ushort", "table", (digits + 2) * tiles.width());
  tiles.declare_local("int", "sums", tiles.width());
  tiles.declare_local("ushort", "sources", tiles.size());
  tiles.declare_local("index", "moves", digits);
  trace.line(each_digit + in_row + " = 0;");
  tiles.load();
  tiles.each_in_run(0, [&] { trace.line("++" + own_entry() + ';'); });
  tiles.barrier();
  trace.line("int sum = 0;");
  trace.line(each_digit + "sum += " + in_row + ';');
  trace.line("sums[lane] = sum;");
  tiles.template scan_lanes<int>("sums", "width", std::plus<>());
  trace.line("sum = sums[lane] - sum;");
  trace.line(each_digit + "{ const int count = " + in_row + "; " + in_row +
             " = sum; sum += count; }");
  tiles.barrier();
  trace.line(share_digits + "moves[d] = " + trace.code.read(places.node(), place) + " - (index)" +
             entry("d * width") + ';');
  tiles.barrier();
  tiles.each_in_run(0, [&] { trace.line("sources[" + own_entry() + "++] = k;"); });
  tiles.barrier();
  tiles.each_across("length", [&] {
    const Value<T> value = compute<T>("tile[sources[k]]");
    const std::string move = "moves[" + digit(value) + ']';
    trace.line("out0[" + move + " + k] = " + value.text() + ';');
  });
  return tiles.run(output);
}

template <class Count, class T, class KeyOf>
Stream<T> radix_sort(Stream<T> stream, KeyOf key_of, bool in_tiles) {
  using Key = PlainType<std::invoke_result_t<KeyOf, Value<T>>>;
  // The queue is in order, so a pass may overwrite what the one before it read.
  Vector<T> output(stream.size(), stream.device()), spare(stream.size(), stream.device());
  const unsigned bits = in_tiles ? tile_digit_bits : chunk_digit_bits;
  for (unsigned shift = 0; shift < 8 * sizeof(Key); shift += bits) {
    stream = in_tiles ? sort_in_tiles<Count>(stream, key_of, shift, output)
                      : sort_in_chunks<Count>(stream, key_of, shift, output);
    std::swap(output, spare);
  }
  return stream;
}

} // namespace detail

/// The elements in ascending order of key_of(element), a number. Equal ones keep their order.
template <class T, class KeyOf>
Stream<T> sort_by(const Stream<T>& stream, KeyOf key_of) {
  if (stream.size() <= 1)
    return stream.reshape(stream.size());
  const bool in_tiles = detail::suits_groups(stream);
  return stream.size() <= UINT32_MAX ? detail::radix_sort<uint32_t>(stream, key_of, in_tiles)
                                     : detail::radix_sort<uint64_t>(stream, key_of, in_tiles);
}

template <Scalar T>
Stream<T> sort(const Stream<T>& stream) {
  return sort_by(stream, [](const auto& value) { return value; });
}

} // namespace weft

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

/// Orders the elements by one digit of their keys, and keeps the order of equal ones. Each chunk
/// counts its digits, and a scan of the counts tells where it puts its elements of each.
template <class Count, class T, class KeyOf>
Stream<T> sort_by_digit(const Stream<T>& stream, KeyOf key_of, unsigned shift, unsigned bits) {
  constexpr size_t run_on_gpu = 64;
  const uint32_t digits = 1U << bits;
  const std::string for_table = "index table[" + std::to_string(digits) +
                                "]; for (int d = 0; d < " + std::to_string(digits) + "; ++d) ";
  const std::string place = "d * (index)items + i";
  const auto entry = [&](const Value<T>& value) {
    const auto digit = cast<uint32_t>(ordered_bits(key_of(value)) >> shift);
    return "table[" + digit.text() + " % " + std::to_string(digits) + ']';
  };

  const Stream<Count> places = [&] {
    Chunks chunks(stream, run_on_gpu);
    chunks.trace.line(for_table + "table[d] = 0;");
    chunks.each(0, [&] { chunks.trace.line("++" + entry(element(stream, "j")) + ';'); });
    chunks.trace.line("for (int d = 0; d < " + std::to_string(digits) + "; ++d) out0[" + place +
                      "] = table[d];");
    return exclusive_scan(chunks.run<Count>(digits * chunks.count()));
  }();

  Chunks chunks(stream, run_on_gpu);
  chunks.trace.line(for_table + "table[d] = " + chunks.trace.code.read(places.node(), place) + ';');
  chunks.each(0, [&] {
    const Value<T> value = element(stream, "j");
    const std::string target = entry(value);
    chunks.trace.line("out0[" + target + "++] = " + value.text() + ';');
  });
  return chunks.run<T>(stream.size());
}

} // namespace detail

/// The elements in ascending order of key_of(element), a number. Equal ones keep their order.
template <class T, class KeyOf>
Stream<T> sort_by(Stream<T> stream, KeyOf key_of) {
  using Key = detail::PlainType<std::invoke_result_t<KeyOf, Value<T>>>;
  const unsigned bits = stream.device().is(Kind::gpu) ? 4 : 8;
  stream = stream.reshape(stream.size());
  for (unsigned shift = 0; shift < 8 * sizeof(Key) && stream.size() > 1; shift += bits)
    stream = stream.size() <= UINT32_MAX
                 ? detail::sort_by_digit<uint32_t>(stream, key_of, shift, bits)
                 : detail::sort_by_digit<uint64_t>(stream, key_of, shift, bits);
  return stream;
}

template <Scalar T>
Stream<T> sort(const Stream<T>& stream) {
  return sort_by(stream, [](const auto& value) { return value; });
}

} // namespace weft

#pragma once

#include <weft/stream/compaction.hpp>

namespace weft {

/// Each element combined with all those before it, through all axes. `combine` must be associative.
template <class T, class Combine = std::plus<>>
Stream<T> scan(const Stream<T>& stream, Combine combine = {}) {
  return (detail::suits_groups(stream) ? detail::scan_in_tiles(stream, combine)
                                       : detail::scan_in_chunks(stream, combine))
      .reshape(stream.shape());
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
  return detail::suits_groups(stream) ? detail::filter_in_tiles(stream, keep)
                                      : detail::filter_in_chunks(stream, keep);
}

} // namespace weft

// Streams that pick their elements from another.
#pragma once

#include <weft/stream/core.hpp>

namespace weft {

/// The positions first, first + step... before `end` along one axis.
template <class T>
Stream<T> slice(const Stream<T>& stream, size_t axis, size_t first, size_t end, size_t step = 1) {
  const Shape& whole = stream.shape();
  if (first > end || end > whole[axis] || step == 0)
    throw Error(CL_INVALID_VALUE, "axis " + std::to_string(axis) + " of " + whole.text() +
                                      " has no slice from " + std::to_string(first) + " to " +
                                      std::to_string(end) + " by " + std::to_string(step));
  const Shape shape = whole.with(axis, first == end ? 0 : (end - first - 1) / step + 1);
  detail::Trace trace;
  std::string index = trace.code.size(first * whole.stride(axis));
  for (size_t each = 0; each < shape.rank(); ++each)
    index += " + " + detail::position(trace.code, shape, each) + " * " +
             trace.code.size(whole.stride(each) * (each == axis ? step : 1));
  return detail::finish(detail::element(stream, index), shape);
}

template <class T>
Stream<T> broadcast(const Stream<T>& stream, const Shape& shape) {
  if (detail::joined(stream.shape(), shape) != shape)
    throw Error(CL_INVALID_VALUE,
                "the shape " + stream.shape().text() + " cannot stretch to " + shape.text());
  detail::Trace trace;
  return detail::finish(detail::operand(stream, shape), shape);
}

template <class T>
Stream<T> transpose(const Stream<T>& stream) {
  const Shape shape(stream.shape()[1], stream.shape()[0]);
  if (stream.size() == 0)
    return stream.reshape(shape);
  return generate(shape,
                  [&](const auto& row, const auto& column) { return stream.at(column, row); });
}

/// The elements at the given indices, which count through all axes and are clamped.
template <class T, std::integral Position>
Stream<T> gather(const Stream<T>& source, const Stream<Position>& indices) {
  const Stream<T> flat = source.reshape(source.size());
  if (flat.size() == 0 && indices.size() == 0)
    return flat.reshape(indices.shape());
  return map([&](const auto& index) { return flat[index]; }, indices);
}

/// What a stencil's function gets: near(-1, 0) is the element one row up. The edges repeat.
template <class T>
class Neighbours {
public:
  explicit Neighbours(const Stream<T>& stream) : stream_(stream) {
    detail::Trace& trace = detail::Trace::current();
    for (size_t axis = 0; axis < stream.shape().rank(); ++axis) {
      positions_.push_back(
          trace.define("index", detail::position(trace.code, stream.shape(), axis)));
      lengths_.push_back(trace.code.size(stream.shape()[axis]));
    }
  }

  template <class... Offsets>
  Value<T> operator()(const Offsets&... offsets) const {
    if (sizeof...(offsets) != positions_.size())
      throw Error(CL_INVALID_VALUE, "a stencil on the shape " + stream_.shape().text() +
                                        " needs one offset for each axis");
    std::string index = "0";
    size_t axis = 0;
    const auto add = [&](const std::string& offset) {
      index = '(' + index + ") * " + lengths_[axis] + " + clamp(" + positions_[axis] + " + " +
              offset + ", (index)0, " + lengths_[axis] + " - 1)";
      ++axis;
    };
    (add(text_of(offsets)), ...);
    return detail::element(stream_, index);
  }

private:
  static std::string text_of(int offset) { return std::to_string(offset); }
  template <std::integral Offset>
  static std::string text_of(const Value<Offset>& offset) {
    return "(index)" + offset.text();
  }

  const Stream<T>& stream_;
  std::vector<std::string> positions_;
  std::vector<std::string> lengths_;
};

/// function(near) at each position. The stream is computed first, since each element has many uses.
template <class T, class Function>
auto stencil(Function function, const Stream<T>& stream) {
  evaluate(stream);
  detail::Trace trace;
  return detail::finish(function(Neighbours<T>(stream)), stream.shape());
}

} // namespace weft

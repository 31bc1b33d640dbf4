// The Stream class, and the operations that make one element from one position.
#pragma once

#include <weft/stream/operators.hpp>
#include <weft/stream/program.hpp>
#include <weft/stream/shape.hpp>

#include <tuple>

namespace weft {

/// An array that never changes, and is computed when it is first needed. Copies share the work.
/// Streams that are made from one another belong to one thread at a time.
template <class T>
class Stream {
public:
  /// Shares the vector's memory, which should not change while the stream is in use.
  Stream(const Vector<T>& vector) : Stream(vector, Shape(vector.size())) {}
  Stream(const Matrix<T>& matrix) : Stream(matrix, Shape(matrix.rows(), matrix.columns())) {}
  explicit Stream(std::span<const T> values, const Device& device = {})
      : Stream(Vector<T>(values, device)) {}
  Stream(std::initializer_list<T> values) : Stream(Vector<T>(values)) {}

  Stream(detail::NodePointer node, Shape shape)
      : node_(std::move(node)), shape_(std::move(shape)) {}

  const Shape& shape() const { return shape_; }
  size_t size() const { return shape_.size(); }
  Device device() const { return node_->device ? *node_->device : Device(); }
  const detail::NodePointer& node() const { return node_; }

  Stream reshape(const Shape& shape) const {
    if (shape.size() != size())
      throw Error(CL_INVALID_VALUE,
                  "the shape " + shape_.text() + " cannot become " + shape.text());
    return Stream(node_, shape);
  }

  /// The same stream, computed on another device, and so is what is made from it.
  Stream on(const Device& device) const {
    const auto moved = std::make_shared<detail::Node>(*node_);
    moved->device = device;
    return Stream(moved, shape_);
  }

  /// Computes the stream if need be, and leaves it on its device.
  Vector<T> vector() const {
    detail::evaluate({node_});
    const Memory memory = node_->data_on(device());
    return memory.raw() ? Vector<T>(memory.raw(), device()) : Vector<T>(size(), device());
  }

  std::vector<T> read() const { return vector().read(); }

  /// The kernel that would compute it.
  std::string source() const { return detail::program_for({node_}).source(); }

  /// Inside a lambda: the element at a position, which is clamped to each axis.
  template <class... Positions>
  Value<T> at(const Positions&... positions) const {
    if (sizeof...(positions) != shape_.rank() || size() == 0)
      throw Error(CL_INVALID_VALUE, "a stream of shape " + shape_.text() + " has no element at " +
                                        std::to_string(sizeof...(positions)) + " coordinates");
    detail::Code& code = detail::Trace::current().code;
    std::string index = "0";
    size_t axis = 0;
    const auto add = [&](const Value<Index>& position) {
      const std::string length = code.size(shape_[axis++]);
      index = '(' + index + ") * " + length + " + (index)clamp(" + position.text() + ", 0L, " +
              length + " - 1L)";
    };
    (add(cast<Index>(positions)), ...);
    return detail::compute<T>(code.read(node_, index));
  }

  template <class Position>
  Value<T> operator[](const Position& position) const {
    return at(position);
  }

private:
  Stream(const Memory& memory, Shape shape)
      : node_(std::make_shared<detail::Node>()), shape_(std::move(shape)) {
    if (memory.access() == Access::write_only)
      throw Error(CL_INVALID_VALUE, "a stream cannot read a write-only vector");
    node_->type = detail::Description<T>::name(node_->code);
    node_->element_size = sizeof(T);
    node_->count = size();
    detail::give_data(*node_, memory);
  }

  detail::NodePointer node_;
  Shape shape_;
};

template <class Range, class... Rest>
  requires requires(const Range& range) { std::span(range); }
Stream(const Range&, Rest...)
    -> Stream<typename decltype(std::span(std::declval<const Range&>()))::value_type>;

namespace detail {

/// Ends the current trace with a lambda's result. A bool is stored as a byte.
template <class Result>
auto finish(const Result& result, const Shape& shape) {
  using T = std::conditional_t<std::same_as<PlainType<Result>, bool>, uint8_t, PlainType<Result>>;
  const std::string value = cast<T>(result).text();
  const auto node = std::make_shared<Node>(Node{type_name<T>(), sizeof(T), shape.size()});
  node->code = Trace::current().code;
  node->code.text += "  return " + value + ";\n";
  node->device = device_of(node->code.inputs);
  node->weight = lighten(node->code);
  return Stream<T>(node, shape);
}

template <class... Results>
auto finish(const std::tuple<Results...>& results, const Shape& shape) {
  return std::apply([&](const auto&... each) { return std::tuple{finish(each, shape)...}; },
                    results);
}

template <class T>
Value<T> element(const Stream<T>& stream, const std::string& index) {
  return compute<T>(Trace::current().code.read(stream.node(), index));
}

template <class T>
constexpr bool is_stream = false;
template <class T>
constexpr bool is_stream<Stream<T>> = true;

/// A stream's element for position i of a shape, or a value from the host as it is.
template <class T>
auto operand(const T& given, const Shape& shape) {
  if constexpr (is_stream<T>)
    return element(given, stretched_index(Trace::current().code, given.shape(), shape));
  else
    return Value<T>(given);
}

template <class... Operands>
Shape shape_of(const Operands&... operands) {
  Shape shape = 1;
  const auto join = [&]<class T>(const T& given) {
    if constexpr (is_stream<T>)
      shape = joined(shape, given.shape());
  };
  (join(operands), ...);
  return shape;
}

template <class Function, size_t... Axes>
auto generate(const Shape& shape, Function function, std::index_sequence<Axes...>) {
  Trace trace;
  return finish(
      std::apply(function, std::tuple{compute<Index>(position(trace.code, shape, Axes))...}),
      shape);
}

} // namespace detail

/// function(elements...) at each position. Shapes stretch to fit each other, and a value from the
/// host fits any. A function that returns a std::tuple gives a tuple of streams.
template <class Function, class... Operands>
auto map(Function function, const Operands&... operands) {
  constexpr bool fits = std::invocable<Function, decltype(detail::operand(operands, 1))...>;
  static_assert(fits, "map's function needs one parameter for each stream");
  if constexpr (fits) {
    const Shape shape = detail::shape_of(operands...);
    detail::Trace trace;
    return detail::finish(std::apply(function, std::tuple{detail::operand(operands, shape)...}),
                          shape);
  }
}

/// function(position...) at each position, with one Value<Index> for each axis.
template <class Function>
auto generate(const Shape& shape, Function function) {
  using V = Value<Index>;
  constexpr size_t rank = std::invocable<Function, V>         ? 1
                          : std::invocable<Function, V, V>    ? 2
                          : std::invocable<Function, V, V, V> ? 3
                                                              : 4;
  if (rank != shape.rank())
    throw Error(CL_INVALID_VALUE, "a function of " + std::to_string(rank) +
                                      " positions cannot fill the shape " + shape.text());
  return detail::generate(shape, function, std::make_index_sequence<rank>());
}

/// `count` values: first, first + step...
template <Scalar T = int>
Stream<T> range(size_t count, T first = 0, T step = 1) {
  return generate(count,
                  [&](const auto& position) { return cast<T>(first + cast<T>(position) * step); });
}

/// Computes streams of one size with one kernel, which does their common work once.
template <class First, class... Rest>
void evaluate(const Stream<First>& first, const Stream<Rest>&... rest) {
  if (((rest.size() != first.size()) || ...))
    throw Error(CL_INVALID_VALUE, "streams that are evaluated together need one size");
  detail::evaluate({first.node(), rest.node()...});
}

#define WEFT_STREAM_OPERATOR(symbol)                                                               \
  template <class A, class B>                                                                      \
    requires(detail::is_stream<A> || detail::is_stream<B>)                                         \
  auto operator symbol(const A& a, const B& b) {                                                   \
    return map([](const auto& x, const auto& y) { return x symbol y; }, a, b);                     \
  }
WEFT_STREAM_OPERATOR(+)
WEFT_STREAM_OPERATOR(-)
WEFT_STREAM_OPERATOR(*)
WEFT_STREAM_OPERATOR(/)
#undef WEFT_STREAM_OPERATOR

} // namespace weft

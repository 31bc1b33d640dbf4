#pragma once

#include <weft/stream/node.hpp>

namespace weft {

/// The lengths of one to four axes. Elements that differ in the last lie next to each other.
class Shape {
public:
  template <std::integral... Lengths>
    requires(sizeof...(Lengths) > 0)
  Shape(Lengths... lengths) : Shape(std::vector<size_t>{static_cast<size_t>(lengths)...}) {}

  explicit Shape(std::vector<size_t> lengths) : lengths_(std::move(lengths)) {
    if (rank() < 1 || rank() > 4)
      throw Error(CL_INVALID_VALUE, "a stream has one to four axes, unlike " + text());
    for (const size_t length : lengths_) {
      if (length > largest || (length > 0 && size_ > largest / length))
        throw Error(CL_INVALID_VALUE, "the shape " + text() + " is too large");
      size_ *= length;
    }
  }

  size_t rank() const { return lengths_.size(); }
  size_t size() const { return size_; }
  const std::vector<size_t>& lengths() const { return lengths_; }

  size_t operator[](size_t axis) const {
    if (axis >= rank())
      throw Error(CL_INVALID_VALUE, "the shape " + text() + " has no axis " + std::to_string(axis));
    return lengths_[axis];
  }

  /// The elements between neighbours along an axis.
  size_t stride(size_t axis) const {
    size_t stride = 1;
    while (++axis < rank())
      stride *= lengths_[axis];
    return stride;
  }

  Shape with(size_t axis, size_t length) const {
    std::vector<size_t> lengths = lengths_;
    lengths.at(axis) = length;
    return Shape(lengths);
  }

  std::string text() const {
    std::string list;
    for (const size_t length : lengths_)
      list += (list.empty() ? "" : ", ") + std::to_string(length);
    return '{' + list + '}';
  }

  bool operator==(const Shape&) const = default;

private:
  static constexpr size_t largest = size_t{1} << 60;

  std::vector<size_t> lengths_;
  size_t size_ = 1;
};

namespace detail {

/// The shape to which both stretch: axes are matched from the last, and a length of 1 fits any.
inline Shape joined(const Shape& a, const Shape& b) {
  std::vector<size_t> lengths = (a.rank() > b.rank() ? a : b).lengths();
  const Shape& other = a.rank() > b.rank() ? b : a;
  for (size_t axis = 0; axis < other.rank(); ++axis) {
    size_t& length = lengths[lengths.size() - other.rank() + axis];
    if (length != 1 && other[axis] != 1 && length != other[axis])
      throw Error(CL_INVALID_VALUE,
                  "the shapes " + a.text() + " and " + b.text() + " do not match");
    length = length == 1 ? other[axis] : length;
  }
  return Shape(lengths);
}

/// The expression for element i's position along an axis.
inline std::string position(Code& code, const Shape& shape, size_t axis) {
  const std::string whole = axis + 1 < shape.rank() ? "i / " + code.size(shape.stride(axis)) : "i";
  return '(' + (axis > 0 ? whole + " % " + code.size(shape[axis]) : whole) + ')';
}

/// The expression for the element of `from` that element i of `to` repeats.
inline std::string stretched_index(Code& code, const Shape& from, const Shape& to) {
  if (from.size() == to.size())
    return "i";
  std::string sum = "0";
  for (size_t axis = 0; axis < from.rank(); ++axis)
    if (from[axis] != 1)
      sum += " + " + position(code, to, to.rank() - from.rank() + axis) + " * " +
             code.size(from.stride(axis));
  return sum;
}

} // namespace detail
} // namespace weft

// Work that must keep the elements' order gives each work-item a run of them.
#pragma once

#include <weft/stream/core.hpp>

namespace weft::detail {

/// A trace for a kernel whose work-item i has the elements from `first` up to `end`.
class Chunks {
public:
  /// A GPU needs many short runs. A CPU needs a few long ones, each on a core of its own.
  template <class T>
  explicit Chunks(const Stream<T>& stream, size_t length_on_gpu = 8)
      : device_(stream.device()), elements_(stream.size()), is_gpu_(device_.is(Kind::gpu)),
        length_(is_gpu_ ? length_on_gpu : std::max<size_t>(16381, elements_ / 251)) {
    const std::string length = is_gpu_ ? std::to_string(length_) : trace.code.size(length_);
    trace.line("const index first = i * " + length + ';');
    trace.line("const index end = min(first + " + length + ", " + trace.code.size(elements_) +
               ");");
  }

  size_t count() const { return (elements_ + length_ - 1) / length_; }

  /// Calls `body` once, to trace what is done for each element `j` after the first `skipped`.
  template <class Body>
  void each(size_t skipped, Body body) {
    const std::string from = std::to_string(skipped);
    if (is_gpu_)
      trace.line("for (int turn = " + from + "; turn < " + std::to_string(length_) +
                 "; ++turn) { const index j = first + turn; if (j >= end) break;");
    else
      trace.line("for (index j = first + " + from + "; j < end; ++j) {");
    body();
    trace.line("}");
  }

  /// Runs the kernel, which fills a new stream of `size` elements through out0.
  template <class T>
  Stream<T> run(size_t size) {
    const Vector<T> output(size, device_);
    const std::string type = type_name<T>();
    if (size > 0) {
      Program program(trace.code, {type}, std::max(size, elements_ + length_));
      program.prepare(device_);
      program.run({output}, 0, count(), is_gpu_ ? 0 : 1);
    }
    return output;
  }

  Trace trace;

private:
  Device device_;
  size_t elements_;
  bool is_gpu_;
  size_t length_;
};

} // namespace weft::detail

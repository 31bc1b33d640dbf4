// On a CPU, work that must keep the elements' order gives each work-item a long run of them.
#pragma once

#include <weft/stream/core.hpp>

namespace weft::detail {

/// A trace for a kernel whose work-item i has the elements from `first` up to `end`.
class Chunks {
public:
  template <class T>
  explicit Chunks(const Stream<T>& stream)
      : device_(stream.device()), elements_(stream.size()),
        length_(std::max<size_t>(16381, elements_ / 251)) {
    const std::string length = trace.code.size(length_);
    trace.line("const index first = i * " + length + ';');
    trace.line("const index end = min(first + " + length + ", " + trace.code.size(elements_) +
               ");");
  }

  size_t count() const { return (elements_ + length_ - 1) / length_; }

  /// Calls `body` once, to trace what is done for each element `j` after the first `skipped`.
  template <class Body>
  void each(size_t skipped, Body body) {
    trace.line("for (index j = first + " + std::to_string(skipped) + "; j < end; ++j) {");
    body();
    trace.line("}");
  }

  /// Runs the kernel, which fills `output` through out0.
  template <class T>
  Stream<T> run(const Vector<T>& output) {
    const std::string type = type_name<T>();
    if (output.size() > 0) {
      Program program(trace.code, {type}, std::max(output.size(), elements_ + length_));
      program.prepare(device_);
      program.run({output}, 0, count(), 1);
    }
    return output;
  }

  template <class T>
  Stream<T> run(size_t outputs) {
    return run(Vector<T>(outputs, device_));
  }

  Trace trace;

private:
  Device device_;
  size_t elements_;
  size_t length_;
};

} // namespace weft::detail

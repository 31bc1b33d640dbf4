// On a GPU, the work-items of a group share work through local memory.
#pragma once

#include <weft/stream/core.hpp>

namespace weft::detail {

/// The local memory that the kernels here may use. Every full device has it.
constexpr size_t local_budget = 32 << 10;

template <class T>
bool suits_groups(const Stream<T>& stream) {
  const Device device = stream.device();
  return sizeof(T) <= local_budget / 32 && device.is(Kind::gpu) &&
         device.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) >= local_budget;
}

/// A trace for a kernel in which each work-item knows its `group`, and its `lane` in that.
class Groups {
public:
  /// `lane_bytes` is the least local memory that a lane needs.
  Groups(const Device& device, size_t lane_bytes) : device_(device) {
    const size_t most =
        std::min(device.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), local_budget / lane_bytes);
    while (width_ > most)
      width_ /= 2;
    trace.code.text.reserve(4096);
    trace.line("const index group = get_group_id(0);");
    trace.line("const int lane = get_local_id(0), width = " + std::to_string(width_) + ';');
  }

  /// The number of lanes, a power of two.
  size_t width() const { return width_; }

  void declare_local(const std::string& type, const std::string& name, size_t length) {
    trace.line("local " + type + ' ' + name + '[' + std::to_string(length) + "];");
  }

  void barrier() { trace.line("barrier(CLK_LOCAL_MEM_FENCE);"); }

  /// Traces `body` between braces, after a head such as `if (...)`.
  template <class Body>
  void block(std::string_view head, Body body) {
    trace.line(head, " {");
    body();
    trace.line("}");
  }

  /// Traces `target = combine(first, second)`, for three expressions of type T.
  template <class T, class Combine>
  void assign_combined(const std::string& target, Combine combine, const std::string& first,
                       const std::string& second) {
    const Value<T> left = compute<T>(first), right = compute<T>(second);
    trace.line(target + " = " + cast<T>(combine(left, right)).text() + ';');
  }

  /// Turns the first `live` entries of a local array, one for each lane, into running totals.
  template <class T, class Combine>
  void scan_lanes(const std::string& array, const std::string& live, Combine combine) {
    barrier();
    block("for (int step = 1; step < width; step *= 2)", [&] {
      trace.line("const bool adds = lane >= step && lane < " + live + ';');
      trace.line(type_name<T>() + " sum;");
      block("if (adds)",
            [&] { assign_combined<T>("sum", combine, array + "[lane - step]", array + "[lane]"); });
      barrier();
      trace.line("if (adds) " + array + "[lane] = sum;");
      barrier();
    });
  }

  /// Runs `count` groups, which fill `output` through out0 and compute no index above `reach`.
  template <class T>
  Stream<T> run(const Vector<T>& output, size_t count, size_t reach) {
    const std::string type = type_name<T>();
    if (output.size() > 0) {
      Program program(trace.code, {type}, std::max({output.size(), count * width_, reach}), width_);
      program.prepare(device_);
      program.run({output}, 0, count * width_, width_);
    }
    return output;
  }

  Trace trace;

protected:
  Device device_;

private:
  size_t width_ = 256;
};

/// Groups that each take a tile: the `length` elements from `first` on. In local memory, the lanes
/// below `live` each own a run of the tile, so work can follow the elements' order.
template <class T>
class Tiles : public Groups {
public:
  explicit Tiles(const Stream<T>& stream)
      : Groups(stream.device(), spare_bytes + element_bytes), stream_(stream),
        // With an odd depth, neighbouring lanes reach different banks of local memory.
        depth_((std::min<size_t>(15, (local_budget / width() - spare_bytes) / element_bytes) - 1) |
               1) {
    const std::string size = std::to_string(this->size());
    trace.line("const index first = group * " + size + ';');
    trace.line("const int length = min(" + trace.code.size(stream.size()) + " - first, (index)" +
               size + ");");
    trace.line("const int depth = " + std::to_string(depth_) +
               ", live = (length + depth - 1) / depth;");
  }

  size_t size() const { return width() * depth_; }
  size_t count() const { return (stream_.size() + size() - 1) / size(); }

  /// Traces `body` for each place `k` below `end`, with neighbouring lanes at neighbouring places,
  /// which is how global memory is reached fast.
  template <class Body>
  void each_across(const std::string& end, Body body) {
    each("turn * width + lane", 0, end, body);
  }

  /// Traces `body` for each place `k` of the lane's run, in order, after the first `skipped`.
  template <class Body>
  void each_in_run(size_t skipped, Body body) {
    each("lane * depth + turn", skipped, "length", body);
  }

  /// Copies the elements to the local array `tile`.
  void load() {
    declare_local(type_name<T>(), "tile", size());
    each_across("length",
                [&] { trace.line("tile[k] = " + element(stream_, "first + k").text() + ';'); });
    barrier();
  }

  template <class Output>
  Stream<Output> run(const Vector<Output>& output) {
    return Groups::run(output, count(), stream_.size() + size());
  }

  template <class Output>
  Stream<Output> run(size_t outputs) {
    return run(Vector<Output>(outputs, device_));
  }

private:
  /// Besides the tile, a kernel may keep a ushort for each element, and this much for each lane.
  static constexpr size_t element_bytes = sizeof(T) + 2;
  static constexpr size_t spare_bytes = sizeof(T) + 44;

  template <class Body>
  void each(const std::string& place, size_t skipped, const std::string& end, Body body) {
    trace.line("#pragma unroll");
    block("for (int turn = " + std::to_string(skipped) + "; turn < depth; ++turn)", [&] {
      trace.line("const int k = " + place + ';');
      block("if (k < " + end + ')', body);
    });
  }

  Stream<T> stream_;
  size_t depth_;
};

} // namespace weft::detail

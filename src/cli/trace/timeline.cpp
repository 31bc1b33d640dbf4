#include "cli/trace/recording.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace weft::cli {
namespace {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(uint64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

const char* category(SpanKind kind) {
  constexpr const char* names[] = {"call",     "build", "cached build", "kernel",
                                   "transfer", "chain", "not fused"};
  return names[static_cast<size_t>(kind)];
}

class Timeline {
public:
  Timeline(const Sink& sink, uint64_t origin_ns) : sink_(sink), origin_ns_(origin_ns) {}

  void add(const RecordedSpan& span) {
    const uint32_t thread = span.device.empty() ? span.thread : lane_for(span);
    event(fmt::format(R"("ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{},"dur":{}{})",
                      category(span.kind), json_string(span.name), span.process, thread,
                      microseconds(span.start_ns - origin_ns_), microseconds(span.duration_ns()),
                      span.bytes != 0 ? fmt::format(R"(,"args":{{"bytes":{}}})", span.bytes) : ""));
  }

private:
  /// Viewers draw the spans of a thread only if they nest, so each lane poses as a thread.
  struct Lane {
    uint32_t thread;
    uint64_t busy_until_ns;
  };

  uint32_t lane_for(const RecordedSpan& span) {
    const std::string name = fmt::format("{}: {}", span.device,
                                         span.kind == SpanKind::kernel     ? "kernels"
                                         : span.kind == SpanKind::transfer ? "transfers"
                                                                           : "chains");
    std::vector<Lane>& lanes = lanes_[{span.process, name}];
    auto lane = std::ranges::find_if(
        lanes, [&](const Lane& candidate) { return candidate.busy_until_ns <= span.start_ns; });
    if (lane == lanes.end()) {
      lane = lanes.insert(lanes.end(), {next_thread_++, 0});
      event(fmt::format(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})",
                        span.process, lane->thread, json_string(name)));
    }
    lane->busy_until_ns = span.end_ns;
    return lane->thread;
  }

  void event(const std::string& fields) {
    sink_(fmt::format("{}\n{{{}}}", std::exchange(separator_, ","), fields));
  }

  const Sink& sink_;
  uint64_t origin_ns_;
  const char* separator_ = "";
  uint32_t next_thread_ = 1 << 23; ///< Above any id that Linux gives
  std::map<std::pair<uint32_t, std::string>, std::vector<Lane>> lanes_;
};

} // namespace

void write_timeline(const Recording& recording, const Sink& sink) {
  uint64_t origin_ns = UINT64_MAX;
  recording.for_each([&](const Span& span) { origin_ns = std::min(origin_ns, span.start_ns); });
  Timeline timeline(sink, origin_ns);
  sink(R"({"displayTimeUnit":"ns","traceEvents":[)");
  recording.for_each([&](const RecordedSpan& span) { timeline.add(span); });
  sink("\n]}\n");
}

} // namespace weft::cli

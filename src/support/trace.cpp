#include "support/trace.hpp"

#include "support/os/process.hpp"
#include "support/os/record_file.hpp"
#include "support/os/thread.hpp"
#include "support/per_process.hpp"

#include <cstdio>

namespace weft {

void trace(const Span& span) noexcept try {
  if (!tracing())
    return;
  const SpanRecord record{.start_ns = span.start_ns,
                          .end_ns = span.end_ns,
                          .bytes = span.bytes,
                          .process = process_id(),
                          .thread = thread_id(),
                          .name_size = static_cast<uint32_t>(span.name.size()),
                          .device_size = static_cast<uint16_t>(span.device.size()),
                          .kind = static_cast<uint16_t>(span.kind)};
  static PerProcess<RecordFile> file;
  std::string bytes(reinterpret_cast<const char*>(&record), sizeof record);
  file.get("WEFT_TRACE", settings().trace).append(bytes.append(span.name).append(span.device));
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft: WEFT_TRACE: %s\n", error.what());
}

} // namespace weft

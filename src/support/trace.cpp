#include "support/trace.hpp"

#include "support/settings.hpp"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

namespace weft {

int detail::open_trace() noexcept {
  const char* const path = settings().trace.c_str();
  if (*path == '\0')
    return -1;
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0)
    std::fprintf(stderr, "weft: WEFT_TRACE is ignored: cannot write '%s': %s\n", path,
                 std::strerror(errno));
  return file;
}

void trace(const Span& span) noexcept {
  if (!tracing())
    return;
  SpanRecord record{.start_ns = span.start_ns,
                    .end_ns = span.end_ns,
                    .bytes = span.bytes,
                    .process = static_cast<uint32_t>(getpid()),
                    .thread = static_cast<uint32_t>(gettid()),
                    .name_size = static_cast<uint32_t>(span.name.size()),
                    .device_size = static_cast<uint16_t>(span.device.size()),
                    .kind = static_cast<uint16_t>(span.kind)};
  const iovec parts[] = {{&record, sizeof record},
                         {const_cast<char*>(span.name.data()), record.name_size},
                         {const_cast<char*>(span.device.data()), record.device_size}};
  // A full disk shortens the trace, and must not disturb the application.
  std::ignore = writev(detail::trace_file(), parts, std::size(parts));
}

} // namespace weft

#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/trace/recording.hpp"

#include <fmt/format.h>

#include "cli/output_file.hpp"
#include "cli/raw_record.hpp"
#include <fstream>

namespace weft::cli {

void Recording::for_each(const std::function<void(const RecordedSpan&)>& visit) const {
  constexpr uint32_t longest_name = 1 << 20;
  std::ifstream file(path_, std::ios::binary);
  std::string text;
  for (SpanRecord record{}; file.read(reinterpret_cast<char*>(&record), sizeof record);) {
    // A failed write leaves part of a record, and what follows it means nothing.
    if (record.name_size > longest_name || record.kind > static_cast<uint16_t>(SpanKind::transfer))
      return;
    text.resize(record.name_size + record.device_size);
    if (!file.read(text.data(), static_cast<std::streamsize>(text.size())))
      return;
    const std::string_view both = text;
    visit({{.kind = static_cast<SpanKind>(record.kind),
            .name = both.substr(0, record.name_size),
            .start_ns = record.start_ns,
            .end_ns = std::max(record.start_ns, record.end_ns),
            .device = both.substr(record.name_size),
            .bytes = record.bytes},
           record.process,
           record.thread});
  }
}

int trace(const std::string& output, const Words& program) {
  select_weft();
  OutputFile timeline(output);
  const RawRecord record("WEFT_TRACE");
  const int status = run_to_end(program);
  if (!record.was_used()) {
    fmt::print(stderr, "weft: the program made no call to Weft, so there is no timeline\n");
    return status;
  }
  const Recording recording(record.path());
  if (!record.is_whole())
    fmt::print(stderr, "weft: the timeline is not complete, since records were lost\n");
  // The summary comes first, since it needs no room on a disk.
  fmt::print(stderr, "\n{}\n", summarise(recording));
  timeline.write([&](std::FILE* file) { write_timeline(recording, file); });
  fmt::print(stderr, "The timeline is in {}; Perfetto (ui.perfetto.dev) opens it.\n", output);
  return status != 0 || record.is_whole() ? status : 1;
}

} // namespace weft::cli

#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/raw_record.hpp"
#include "cli/streams.hpp"
#include "cli/trace/recording.hpp"
#include "support/os/files.hpp"
#include "support/os/output_file.hpp"
#include "support/os/process.hpp"
#include "support/os/scratch.hpp"

#include <fmt/format.h>

#include <fstream>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

void read_spans(const fs::path& path, const std::function<void(const RecordedSpan&)>& visit) {
  constexpr uint32_t longest_name = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw_system_error("cannot read the records");
  std::string text;
  for (SpanRecord record{}; file.read(reinterpret_cast<char*>(&record), sizeof record);) {
    // A failed write leaves part of a record, and what follows it means nothing.
    if (record.name_size > longest_name || record.kind > static_cast<uint16_t>(SpanKind::unfused))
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

/// So that a full disk does not cost the run.
void rescue(const Content& timeline) try {
  const fs::path path = in_scratch_directory([&](const fs::path& folder) {
    fs::path file = folder / fmt::format("weft-trace-{}.json", process_id());
    OutputFile(file).write(timeline);
    return file;
  });
  print_error("The timeline is in {} instead.\n", path.native());
} catch (const std::runtime_error&) {
  print_error("There is no room for it among the temporary files either.\n");
}

} // namespace

void Recording::for_each(const std::function<void(const RecordedSpan&)>& visit) const {
  for (const fs::path& path : paths_)
    read_spans(path, visit);
}

int trace(const std::string& output, const Words& program) {
  select_weft();
  const OutputFile file(output);
  const RawRecord record("WEFT_TRACE");
  const int status = run_to_end(program);
  if (!record.was_used()) {
    print_error("weft: the program made no call to Weft, so there is no timeline\n");
    return status;
  }
  const Recording recording(record.paths());
  if (!record.is_whole())
    print_error("weft: the timeline is not complete, since records were lost\n");
  // The summary comes first, since it needs no room on a disk.
  print_error("\n{}\n", summarise(recording));
  const Content timeline = [&](const Sink& sink) { write_timeline(recording, sink); };
  try {
    file.write(timeline);
  } catch (const std::system_error& error) {
    print_error("weft: {}\n", error.what());
    rescue(timeline);
    return status != 0 ? status : 1;
  }
  print_error("The timeline is in {}; Perfetto (ui.perfetto.dev) opens it.\n", output);
  return status != 0 || record.is_whole() ? status : 1;
}

} // namespace weft::cli

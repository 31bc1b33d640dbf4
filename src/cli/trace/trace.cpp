#include "cli/commands.hpp"
#include "cli/launch.hpp"
#include "cli/trace/recording.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <fstream>
#include <memory>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

/// A file without a name, which nothing can leave behind.
Descriptor make_scratch_file() {
  std::string path = fs::temp_directory_path() / "weft-trace-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file)
    throw_system_error(fmt::format("cannot write '{}'", path));
  unlink(path.c_str());
  return file;
}

} // namespace

void Recording::for_each(const std::function<void(const RecordedSpan&)>& visit) const {
  constexpr uint32_t longest_name = 1 << 20;
  std::ifstream file(path_, std::ios::binary);
  std::string text;
  for (SpanRecord record{}; file.read(reinterpret_cast<char*>(&record), sizeof record);) {
    // A full disk leaves part of a record, and what follows it means nothing.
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
  // Opened now, so that a wrong path costs no run, and emptied only when there is a new timeline.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> timeline(std::fopen(output.c_str(), "ae"),
                                                                 std::fclose);
  if (!timeline)
    throw_system_error(fmt::format("cannot write '{}'", output));
  const Descriptor scratch = make_scratch_file();
  const std::string scratch_path = fmt::format("/proc/{}/fd/{}", getpid(), scratch.get());
  setenv("WEFT_TRACE", scratch_path.c_str(), 1);

  const int status = run_to_end(program);
  if (fs::file_size(scratch_path) == 0) {
    fmt::print(stderr, "weft: the program made no call to Weft, so there is no timeline\n");
    if (fs::is_regular_file(output) && fs::is_empty(output))
      fs::remove(output);
    return status;
  }
  const Recording recording(scratch_path);
  std::ignore = ftruncate(fileno(timeline.get()), 0);
  write_timeline(recording, timeline.get());
  if (std::fflush(timeline.get()) != 0)
    throw_system_error(fmt::format("cannot write '{}'", output));
  fmt::print(stderr, "\n{}\nThe timeline is in {}; Perfetto (ui.perfetto.dev) opens it.\n",
             summarise(recording), output);
  return status;
}

} // namespace weft::cli

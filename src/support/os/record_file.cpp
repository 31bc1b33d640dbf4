#include "support/os/record_file.hpp"

#include "support/os/files.hpp"

#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

namespace weft {

namespace fs = std::filesystem;

RecordFile::RecordFile(const char* setting, const fs::path& path) : setting_(setting), path_(path) {
  if (const char* const spare = secure_getenv((std::string(setting) + spare_suffix).c_str()))
    spare_ = spare;
}

void RecordFile::choose_and_open() {
  // With another /proc, the path may even lead to a file of some other process.
  if (std::error_code ignored; !spare_.empty() && path_.native().starts_with("/proc/") &&
                               (!fs::read_symlink(path_, ignored)
                                     .native()
                                     .starts_with(std::string("/memfd:") + memory_name) ||
                                access(path_.c_str(), W_OK) != 0))
    path_ = spare_;
  const std::string action = "cannot write '" + path_.string() + "'";
  file_.keep(moved_out_of_the_way(
      open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), action));
}

bool RecordFile::append(std::string_view record) noexcept {
  const std::lock_guard lock(mutex_);
  if (failed_)
    return false;
  try {
    if (!file_.still_ours())
      choose_and_open();
    write_all(file_.get(), record, "a record");
  } catch (const std::exception& error) {
    lose_record(error.what());
  }
  return !failed_;
}

void RecordFile::lose_record(const char* cause) noexcept {
  const std::lock_guard lock(mutex_);
  if (std::exchange(failed_, true))
    return;
  if (std::error_code ignored; fs::is_regular_file(path_, ignored))
    fs::permissions(path_, fs::perms::sticky_bit, fs::perm_options::add, ignored);
  std::fprintf(stderr, "weft: %s: %s\n", setting_, cause);
}

bool has_lost_records(const fs::path& path) {
  return (fs::status(path).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

} // namespace weft

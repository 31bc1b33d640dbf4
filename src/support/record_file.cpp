#include "support/record_file.hpp"

#include "support/files.hpp"

#include <cstdio>
#include <fcntl.h>

namespace weft {

namespace fs = std::filesystem;

bool RecordFile::append(std::string_view record) noexcept {
  const std::lock_guard lock(mutex_);
  // Part of a record may have been written, and what followed it would mean nothing.
  if (failed_)
    return false;
  try {
    if (!file_.still_ours()) {
      Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
      if (!file)
        throw_system_error("cannot write '" + path_.string() + "'");
      file_.keep(std::move(file));
    }
    write_all(file_.get(), record, "a record");
  } catch (const std::exception& error) {
    failed_ = true;
    if (std::error_code ignored; fs::is_regular_file(path_, ignored))
      fs::permissions(path_, fs::perms::sticky_bit, fs::perm_options::add, ignored);
    std::fprintf(stderr, "weft: %s: %s\n", setting_, error.what());
  }
  return !failed_;
}

bool has_lost_records(const fs::path& path) {
  return (fs::status(path).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

} // namespace weft

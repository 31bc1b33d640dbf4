#include "cli/report_file.hpp"

#include "support/files.hpp"
#include "support/scratch.hpp"

#include <fmt/format.h>

#include <fcntl.h>

namespace weft::cli {

RawRecord::RawRecord(const char* variable) {
  std::string name = user_scratch_directory() / "record-XXXXXX";
  file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (!file_)
    throw_system_error(fmt::format("cannot write '{}'", name));
  unlink(name.c_str());
  path_ = fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
  setenv(variable, path_.c_str(), 1);
}

bool RawRecord::was_used() const {
  return std::filesystem::file_size(path_) != 0;
}

ReportFile::ReportFile(std::string path)
    : path_(std::move(path)), remove_at_end_(access(path_.c_str(), F_OK) != 0),
      file_(std::fopen(path_.c_str(), "ae"), std::fclose) {
  if (!file_)
    throw_system_error(fmt::format("cannot write '{}'", path_));
}

ReportFile::~ReportFile() {
  if (remove_at_end_)
    unlink(path_.c_str());
}

void ReportFile::write(const std::function<void(std::FILE*)>& print) {
  std::ignore = ftruncate(fileno(file_.get()), 0);
  print(file_.get());
  if (std::fflush(file_.get()) != 0)
    throw_system_error(fmt::format("cannot write '{}'", path_));
  remove_at_end_ = false;
}

} // namespace weft::cli

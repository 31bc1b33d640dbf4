#include "cli/raw_record.hpp"

#include "support/files.hpp"
#include "support/record_file.hpp"

namespace weft::cli {

RawRecord::RawRecord(const char* variable)
    : file_(memory_file("records")), path_(descriptor_folder() / std::to_string(file_.get())) {
  setenv(variable, path_.c_str(), 1);
}

bool RawRecord::was_used() const {
  return std::filesystem::file_size(path_) != 0 || !is_whole();
}

bool RawRecord::is_whole() const {
  return !has_lost_records(path_);
}

} // namespace weft::cli

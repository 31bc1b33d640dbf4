#include "cli/raw_record.hpp"

#include "support/files.hpp"
#include "support/record_file.hpp"
#include "support/scratch.hpp"

#include <algorithm>
#include <fcntl.h>

namespace weft::cli {

namespace fs = std::filesystem;

RawRecord::RawRecord(const char* variable) {
  add(memory_file(RecordFile::memory_name));
  setenv(variable, paths_.front().c_str(), 1);
  const std::string spare_variable = std::string(variable) + RecordFile::spare_suffix;
  try {
    spare_ = in_scratch_directory([&](const fs::path& folder) {
      std::string name = folder / "record-XXXXXX";
      add(moved_out_of_the_way(mkostemp(name.data(), O_CLOEXEC)));
      return name;
    });
    setenv(spare_variable.c_str(), spare_.c_str(), 1);
  } catch (const std::runtime_error&) {
    // Few programs need it, and those say so.
    unsetenv(spare_variable.c_str());
  }
}

RawRecord::~RawRecord() {
  unlink(spare_.c_str());
}

void RawRecord::add(Descriptor file) {
  paths_.push_back(descriptor_folder() / std::to_string(file.get()));
  files_.push_back(std::move(file));
}

bool RawRecord::was_used() const {
  return !is_whole() ||
         std::ranges::any_of(paths_, [](const fs::path& path) { return fs::file_size(path) != 0; });
}

bool RawRecord::is_whole() const {
  return std::ranges::none_of(paths_, has_lost_records);
}

} // namespace weft::cli

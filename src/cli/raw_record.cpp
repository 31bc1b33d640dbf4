#include "cli/raw_record.hpp"

#include "support/os/files.hpp"
#include "support/os/process.hpp"
#include "support/os/record_file.hpp"
#include "support/os/scratch.hpp"

#include <algorithm>

namespace weft::cli {

namespace fs = std::filesystem;

RawRecord::RawRecord(const char* variable) {
  add(memory_file(RecordFile::memory_name));
  set_variable(variable, paths_.front());
  const std::string spare_variable = std::string(variable) + RecordFile::spare_suffix;
  try {
    spare_ = in_scratch_directory([&](const fs::path& folder) {
      std::string name = folder / "record-";
      add(make_unique_file(name));
      return name;
    });
    set_variable(spare_variable, spare_);
  } catch (const std::runtime_error&) {
    // Few programs need it, and those say so.
    unset_variable(spare_variable);
  }
}

RawRecord::~RawRecord() {
  std::error_code ignored;
  fs::remove(spare_, ignored);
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

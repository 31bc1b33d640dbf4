// An entry is the file KEY.weft: a checksum, then the key and the value that it covers.
#include "runtime/code/build/cache.hpp"

#include "support/digest.hpp"
#include "support/os/file_status.hpp"
#include "support/os/files.hpp"

#include <algorithm>
#include <vector>

namespace weft {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;

constexpr size_t digest_size = 32;
constexpr uint64_t block_size = 4096;
constexpr std::string_view entry_suffix = ".weft";
constexpr std::string_view tally_name = "weft.tally";
/// An entry's time is when it was last used, to within this, so that most hits write nothing.
constexpr std::chrono::minutes time_between_touches{10};
/// An older temporary file was left by a writer that was killed.
constexpr std::chrono::minutes time_to_write{10};

struct Entry {
  Clock::time_point last_used;
  uint64_t blocks;
  fs::path path;
};

/// Also true for the temporary file of a writer that was killed.
bool names_entry(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == digest_size &&
         name.substr(digest_size).starts_with(entry_suffix);
}

bool is_being_written(const Entry& entry) {
  return entry.path.extension() != entry_suffix && Clock::now() - entry.last_used < time_to_write;
}

std::vector<Entry> list_entries(const fs::path& folder) {
  std::vector<Entry> entries;
  if (!fs::exists(folder))
    return entries;
  for (const fs::path& path : fs::directory_iterator(folder))
    if (names_entry(path.filename().native()))
      if (const std::optional<FileStatus> status = status_of_entry(path))
        entries.push_back({status->modified, divide_up(status->size, block_size), path});
  return entries;
}

uint64_t total_blocks(const std::vector<Entry>& entries) {
  uint64_t blocks = 0;
  for (const Entry& entry : entries)
    blocks += entry.blocks;
  return blocks;
}

/// The length of this file is the number of blocks in use, or zero if nobody has counted them.
/// Each store appends to it, so the folder is listed only when the bound is reached.
class Tally {
public:
  explicit Tally(const fs::path& folder) : file_(open_to_append(folder / tally_name)) {}

  uint64_t blocks() const { return status_of(file_).value_or(FileStatus()).size; }

  void add(uint64_t count) const {
    if (file_)
      write_all(file_.get(), Bytes(count, '\0'), tally_name);
  }

  void set(uint64_t count) const {
    if (const uint64_t now = blocks(); count < now)
      shorten(file_, count);
    else
      add(count - now);
  }

private:
  Descriptor file_;
};

/// Removes the entries that were used longest ago. Returns the blocks that are left.
uint64_t trim(const fs::path& folder, uint64_t most_blocks) {
  std::vector<Entry> entries = list_entries(folder);
  std::ranges::sort(entries, {}, &Entry::last_used);
  uint64_t blocks = total_blocks(entries);
  for (const Entry& entry : entries) {
    if (blocks <= most_blocks)
      break;
    if (is_being_written(entry))
      continue;
    std::error_code ignored;
    fs::remove(entry.path, ignored);
    blocks -= entry.blocks;
  }
  return blocks;
}

} // namespace

fs::path Cache::entry_path(const std::string& key) const {
  return folder_ / (key + std::string(entry_suffix));
}

std::optional<Bytes> Cache::find(const std::string& key) const {
  const Descriptor file = open_to_read(entry_path(key));
  const std::optional<FileStatus> status = status_of(file);
  // Entries hold machine code, so nobody else may have been able to write one.
  if (!status || !status->is_own)
    return std::nullopt;
  Bytes bytes;
  try {
    bytes = read_all(file.get(), size_bound_);
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  if (bytes.size() < digest_size)
    return std::nullopt;
  const std::string_view covered = std::string_view(bytes).substr(digest_size);
  if (!covered.starts_with(key) || !bytes.starts_with(digest(covered)))
    return std::nullopt;
  if (Clock::now() - status->modified > time_between_touches)
    touch(file);
  bytes.erase(0, digest_size + key.size());
  return bytes;
}

void Cache::store(const std::string& key, std::string_view value) const {
  Bytes bytes = key;
  bytes += value;
  bytes.insert(0, digest(bytes));
  const uint64_t blocks = divide_up(bytes.size(), block_size);
  if (blocks * block_size > size_bound_ / 2)
    return;
  make_private_directories(folder_);
  replace_file(entry_path(key), bytes);
  count_and_trim(blocks);
}

void Cache::count_and_trim(uint64_t new_blocks) const {
  const Tally tally(folder_);
  const uint64_t bound = size_bound_ / block_size, kept = bound - bound / 4;
  const uint64_t before = tally.blocks();
  if (before != 0 && before + new_blocks <= bound) {
    tally.add(new_blocks);
    return;
  }

  // During the listing the tally shows room, or each other writer would list the folder too. What
  // they store meanwhile is counted, twice at worst.
  const uint64_t shown = std::max<uint64_t>(std::min(before, kept), 1);
  tally.set(shown);
  const uint64_t left = trim(folder_, kept);
  tally.set(left + std::max(tally.blocks(), shown) - shown);
}

Cache::Usage Cache::usage() const {
  const std::vector<Entry> entries = list_entries(folder_);
  return {entries.size(), total_blocks(entries) * block_size};
}

void Cache::clear() const {
  for (const Entry& entry : list_entries(folder_))
    fs::remove(entry.path);
  fs::remove(folder_ / tally_name);
}

} // namespace weft

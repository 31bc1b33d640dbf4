// An entry is the file KEY.weft: a checksum, then the key and the value that it covers.
//
// The length of the file `weft.tally` is the number of blocks in use. Each store appends to it, so
// the folder is listed only when the bound is reached, and that listing corrects the tally.
#include "runtime/code/build/cache.hpp"

#include "support/descriptor.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <fcntl.h>
#include <sys/stat.h>
#include <vector>

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr size_t digest_size = 32;
constexpr uint64_t block_size = 4096;
constexpr std::string_view entry_suffix = ".weft";
constexpr std::string_view tally_name = "weft.tally";
/// An entry's time is when it was last used, to within this, so that most hits write nothing.
constexpr time_t seconds_between_touches = 600;
/// An older temporary file was left by a writer that was killed.
constexpr time_t seconds_to_write = 600;

struct Entry {
  std::pair<time_t, long> last_used;
  uint64_t blocks;
  fs::path path;
};

/// Also true for the temporary file of a writer that was killed.
bool names_entry(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == digest_size &&
         name.substr(digest_size).starts_with(entry_suffix);
}

bool is_being_written(const Entry& entry) {
  return entry.path.extension() != entry_suffix &&
         time(nullptr) - entry.last_used.first < seconds_to_write;
}

std::vector<Entry> list_entries(const fs::path& folder) {
  std::vector<Entry> entries;
  if (!fs::exists(folder))
    return entries;
  for (const fs::path& path : fs::directory_iterator(folder))
    if (struct stat status{}; names_entry(path.filename().native()) &&
                              lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         divide_up(status.st_size, block_size),
                         path});
  return entries;
}

uint64_t total_blocks(const std::vector<Entry>& entries) {
  uint64_t blocks = 0;
  for (const Entry& entry : entries)
    blocks += entry.blocks;
  return blocks;
}

/// Entries hold machine code, so nobody else may have been able to write one.
bool is_trusted(const struct stat& status) {
  return S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

} // namespace

fs::path Cache::entry_path(const std::string& key) const {
  return folder_ / (key + std::string(entry_suffix));
}

std::optional<Bytes> Cache::find(const std::string& key) const {
  const Descriptor file(open(entry_path(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !is_trusted(status))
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
  if (time(nullptr) - status.st_mtime > seconds_between_touches)
    futimens(file.get(), nullptr);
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
  const fs::path path = folder_ / tally_name;
  const Descriptor tally(open(
      path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600));
  const uint64_t bound = size_bound_ / block_size;
  if (struct stat before{}; tally && fstat(tally.get(), &before) == 0 && before.st_size != 0 &&
                            before.st_size + new_blocks <= bound) {
    write_all(tally.get(), Bytes(new_blocks, '\0'), tally_name);
    return;
  }

  // Emptied first, so that what others store during the listing is counted, twice at worst.
  std::ignore = ftruncate(tally.get(), 0);
  std::vector<Entry> entries = list_entries(folder_);
  std::ranges::sort(entries, {}, &Entry::last_used);
  uint64_t blocks = total_blocks(entries);
  for (const Entry& entry : entries) {
    if (blocks <= bound - bound / 4)
      break;
    if (is_being_written(entry))
      continue;
    unlink(entry.path.c_str());
    blocks -= entry.blocks;
  }
  if (tally)
    write_all(tally.get(), Bytes(blocks, '\0'), tally_name);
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

// The two formats that lie on disk: cache entries and program binaries.
#include "artifact/binary.hpp"
#include "runtime/code/build/cache.hpp"
#include "scratch.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/os/files.hpp"

#include <CL/cl.h>
#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <thread>

namespace weft {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string key(int number) {
  return digest(std::to_string(number));
}

/// Every truncation, every changed byte, and seeded splices.
std::vector<Bytes> damaged_copies(const Bytes& good) {
  std::vector<Bytes> copies;
  std::mt19937 random(1);
  for (size_t i = 0; i < good.size(); ++i) {
    copies.push_back(good.substr(0, i));
    copies.push_back(good);
    copies.back()[i] ^= static_cast<char>(1 << random() % 8);
    copies.push_back(Bytes(good).replace(i, random() % 16, Bytes(1 + random() % 16, '\xff')));
  }
  return copies;
}

class CacheTest : public testing::Test {
protected:
  static constexpr uint64_t bound = 256 << 10;

  fs::path entry(int number) const { return folder / (key(number) + ".weft"); }

  Scratch scratch;
  fs::path folder = scratch.path() / "not yet" / "-made 'here'";
  Cache cache{folder, bound};
};

TEST_F(CacheTest, ReturnsWhatWasStoredLast) {
  EXPECT_EQ(cache.find(key(1)), std::nullopt);
  cache.store(key(1), "old");
  cache.store(key(1), Bytes("a\0b", 3));
  cache.store(key(2), "");
  EXPECT_EQ(cache.find(key(1)), Bytes("a\0b", 3));
  EXPECT_EQ(cache.find(key(2)), "");
  EXPECT_EQ(cache.usage().entries, 2U);
}

TEST_F(CacheTest, MissesOnAnyDamage) {
  cache.store(key(1), "the value");
  for (const Bytes& copy : damaged_copies(read_file(entry(1)))) {
    replace_file(entry(1), copy);
    ASSERT_EQ(cache.find(key(1)), std::nullopt);
  }
  cache.store(key(1), "the value");
  EXPECT_EQ(cache.find(key(1)), "the value");
}

TEST_F(CacheTest, MissesOnAnEntryUnderAnotherName) {
  cache.store(key(1), "value");
  fs::rename(entry(1), entry(2));
  EXPECT_EQ(cache.find(key(2)), std::nullopt);
}

TEST_F(CacheTest, MissesOnWhatIsNoFile) {
  fs::create_directories(entry(1));
  ASSERT_EQ(mkfifo(entry(2).c_str(), 0600), 0);
  EXPECT_EQ(cache.find(key(1)), std::nullopt);
  EXPECT_EQ(cache.find(key(2)), std::nullopt);
}

TEST_F(CacheTest, BelongsToTheUser) {
  cache.store(key(1), "value");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  fs::permissions(entry(1), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.find(key(1)), std::nullopt);

  cache.store(key(1), "value");
  if (chown(entry(1).c_str(), geteuid() + 1, -1) == 0)
    EXPECT_EQ(cache.find(key(1)), std::nullopt);
}

TEST_F(CacheTest, StaysWithinItsBound) {
  for (int i = 0; i < 200; ++i) {
    cache.store(key(i), Bytes(100 * i, 'x'));
    ASSERT_LE(cache.usage().bytes, bound);
    if (i % 50 == 0)
      fs::remove(folder / "weft.tally");
  }
  EXPECT_GT(cache.usage().bytes, bound / 2);
}

TEST_F(CacheTest, RemovesWhatWasUsedLongestAgo) {
  const Bytes tenth(bound / 10, 'x');
  for (int i = 0; i < 6; ++i) {
    cache.store(key(i), tenth);
    fs::last_write_time(entry(i), fs::file_time_type::clock::now() - std::chrono::hours(10 - i));
  }
  ASSERT_TRUE(cache.find(key(0)));
  for (int i = 6; i < 10; ++i)
    cache.store(key(i), tenth);
  EXPECT_TRUE(cache.find(key(0)));
  EXPECT_FALSE(cache.find(key(1)));
  EXPECT_TRUE(cache.find(key(9)));
}

TEST_F(CacheTest, DoesNotEmptyItselfForOneHugeValue) {
  cache.store(key(1), "small");
  cache.store(key(2), Bytes(bound, 'x'));
  EXPECT_TRUE(cache.find(key(1)));
  EXPECT_FALSE(cache.find(key(2)));
}

TEST_F(CacheTest, ClearsOnlyItsOwnFiles) {
  cache.store(key(1), "value");
  replace_file(folder / (key(2) + ".weft.a1B2c3"), "left by a writer that was killed");
  for (const std::string& name : {key(3), key(3) + ".txt", std::string("notes.weft")})
    replace_file(folder / name, "the user's");
  cache.clear();
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3);
  EXPECT_EQ(read_file(folder / "notes.weft"), "the user's");
}

TEST_F(CacheTest, LeavesNothingBehindWhenThereIsNoRoom) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(cache.store(key(1), Bytes(1000, 'x')), std::system_error);
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(CacheTest, IsSharedBetweenProcesses) {
  const auto churn =
      [&](int process) noexcept { // NOLINT(bugprone-exception-escape): it ends the child
        int hits = 0;
        for (int i = 0; i < 300; ++i) {
          const int number = (i * 7 + process) % 40;
          const Bytes value(500 * number, static_cast<char>(number));
          cache.store(key(number), value);
          const std::optional<Bytes> found = cache.find(key(number));
          if (found && *found != value)
            return false;
          hits += found.has_value();
        }
        return hits > 0;
      };
  std::vector<pid_t> children;
  for (int process = 0; process < 4; ++process) {
    children.push_back(fork());
    if (children.back() == 0)
      _exit(churn(process) ? 0 : 1);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_LE(cache.usage().bytes, bound + bound / 4);
}

/// How many of the events that wait in `watch` are about a folder.
int count_folder_events(const Descriptor& watch) {
  int count = 0;
  std::vector<char> events(1 << 20);
  const ssize_t size = read(watch.get(), events.data(), events.size());
  inotify_event event{};
  for (size_t at = 0; std::cmp_less(at, size); at += sizeof event + event.len) {
    std::memcpy(&event, &events[at], sizeof event);
    count += (event.mask & IN_ISDIR) != 0;
  }
  return count;
}

TEST_F(CacheTest, IsSeldomListedWhenItIsFullAndShared) {
  constexpr int capacity = 2048, writers = 4;
  const Cache large(folder, capacity * 4096UL);
  for (int i = 0; i < capacity; ++i)
    large.store(key(-i), "");

  const Descriptor watch(inotify_init1(IN_NONBLOCK));
  ASSERT_GE(inotify_add_watch(watch.get(), folder.c_str(), IN_OPEN), 0);
  std::vector<std::jthread> threads(writers);
  for (int writer = 0; writer < writers; ++writer)
    threads[writer] = std::jthread([&, writer] {
      for (int i = 1 + writer; i <= capacity; i += writers)
        large.store(key(i), "");
    });
  threads.clear();

  // Each listing makes room for a quarter, and all writers may begin it at once.
  const int listings = count_folder_events(watch);
  EXPECT_GE(listings, 1);
  EXPECT_LE(listings, 8 * writers);
  EXPECT_LE(large.usage().entries, capacity + capacity / 4);
}

const ProgramBinary sample{ModuleKind::library, Bytes("B\0C", 3), "source", "-O"};

std::string rejection_of(std::string_view bytes) {
  try {
    read_binary(bytes);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), CL_INVALID_BINARY);
    return error.what();
  }
  return "";
}

Bytes with_new_checksum(Bytes bytes) {
  bytes.resize(bytes.size() - 32);
  return bytes + digest(bytes);
}

TEST(Binary, KeepsItsLayout) {
  using namespace std::string_literals;
  const Bytes expected = "WEFTBIN\0\1\0\0\0\2\0\0\0"
                         "\3\0\0\0\0\0\0\0B\0C"
                         "\6\0\0\0\0\0\0\0source"
                         "\2\0\0\0\0\0\0\0-O"
                         "70ad2975e397a869947842a10cf2cfba"s;
  EXPECT_EQ(write_binary(sample), expected);
  const ProgramBinary read = read_binary(expected);
  EXPECT_EQ(read.kind, sample.kind);
  EXPECT_EQ(read.module, sample.module);
  EXPECT_EQ(read.source, sample.source);
  EXPECT_EQ(read.options, sample.options);
}

TEST(Binary, RejectsAnyDamage) {
  for (const Bytes& copy : damaged_copies(write_binary(sample)))
    ASSERT_NE(rejection_of(copy), "");
}

TEST(Binary, NamesTheCause) {
  const Bytes good = write_binary(sample);
  const auto changed = [&](size_t position) { return Bytes(good).replace(position, 1, "\x09"); };
  EXPECT_THAT(rejection_of("\177ELF and so on"), HasSubstr("not made by Weft"));
  EXPECT_THAT(rejection_of(good.substr(0, 30)), HasSubstr("truncated"));
  EXPECT_THAT(rejection_of(changed(24)), HasSubstr("damaged"));
  EXPECT_THAT(rejection_of(changed(8)), HasSubstr("format version 9"));
  EXPECT_THAT(rejection_of(with_new_checksum(changed(12))), HasSubstr("unknown kind"));
  EXPECT_THAT(rejection_of(good + good), HasSubstr("followed by other data"));
  EXPECT_EQ(rejection_of(good + '\0'), "");
}

} // namespace
} // namespace weft

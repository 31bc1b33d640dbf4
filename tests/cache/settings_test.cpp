#include "support/os/files.hpp"
#include "support/settings.hpp"

#include <gmock/gmock.h>

#include <map>
#include <sstream>

namespace weft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SettingsTest : public testing::Test {
protected:
  SettingsTest() {
    for (const SettingRow& setting : setting_table())
      set(setting.name, "");
  }

  ~SettingsTest() override {
    for (const auto& [name, value] : before_)
      value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }

  Settings set(const char* name, const char* value) {
    const char* const old = std::getenv(name);
    before_.emplace(name, old != nullptr ? old : "");
    setenv(name, value, 1);
    problems.clear();
    return read_settings(problems);
  }

  std::vector<std::string> problems;

private:
  std::map<std::string, std::string> before_;
};

TEST_F(SettingsTest, ReadsDeviceLists) {
  const auto devices = [&](const char* list) {
    const Settings read = set("WEFT_DEVICES", list);
    return std::tuple(read.cpu_device, read.gpu_devices, read.discrete_devices);
  };
  EXPECT_EQ(devices(""), std::tuple(true, true, 0U));
  EXPECT_EQ(devices("gpu"), std::tuple(false, true, 0U));
  EXPECT_EQ(devices("CPU, discrete:4\r"), std::tuple(true, false, 4U));
  EXPECT_EQ(devices("discrete,all"), std::tuple(true, true, 1U));
  EXPECT_EQ(devices("discrete:2,fpga"), std::tuple(true, true, 0U));
}

TEST_F(SettingsTest, ReadsSizes) {
  EXPECT_EQ(set("WEFT_CACHE_SIZE", "64k").cache_size, 64U << 10);
  EXPECT_EQ(set("WEFT_CACHE_SIZE", "500 MB").cache_size, 500U << 20);
  EXPECT_EQ(set("WEFT_CACHE_SIZE", "1.5GiB").cache_size, 3U << 29);
}

TEST_F(SettingsTest, ReadsSwitches) {
  for (const char* off : {"0", "off", "False", "NO "})
    EXPECT_FALSE(set("WEFT_CACHE", off).cache) << off;
  for (const char* on : {"1", "on", "TRUE", "yes"})
    EXPECT_TRUE(set("WEFT_LOG", on).log) << on;
}

TEST_F(SettingsTest, FindsTheCacheFolder) {
  set("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(set("HOME", "").cache_dir, "");
  EXPECT_EQ(set("HOME", "/home/a").cache_dir, "/home/a/.cache/weft");
  EXPECT_EQ(set("XDG_CACHE_HOME", "/caches").cache_dir, "/caches/weft");
  EXPECT_EQ(set("WEFT_CACHE_DIR", "a b").cache_dir, std::filesystem::current_path() / "a b");
}

TEST_F(SettingsTest, ReportsBadValuesAndKeepsTheDefault) {
  EXPECT_EQ(set("WEFT_THREADS", "many").threads, 0U);
  EXPECT_THAT(problems,
              ElementsAre("WEFT_THREADS=\"many\" is ignored: it accepts a number from 1 to 4096"));
  const std::map<const char*, std::vector<const char*>> bad = {
      {"WEFT_BUILD_MEMORY", {"1M", "lots"}},
      {"WEFT_CACHE", {"2", "maybe"}},
      {"WEFT_CACHE_SIZE", {"1000", "G", "-1G", "nanG", "infG", "1,5G", "1Gx", "99999999999T"}},
      {"WEFT_CPU", {"avx"}},
      {"WEFT_DEVICES", {",", "cpu,", "discrete:", "discrete:0", "discrete:17", "cpu gpu"}},
      {"WEFT_THREADS", {"0", "-1", "2.5", "4x", " ", "99999999999999999999"}},
  };
  set("WEFT_THREADS", "");
  for (const auto& [name, values] : bad) {
    for (const char* value : values) {
      set(name, value);
      EXPECT_THAT(problems, ElementsAre(HasSubstr(name))) << value;
    }
    set(name, "");
  }
}

TEST(SettingsPage, HasTheRowsOfTheTable) {
  std::vector<std::string> documented;
  std::istringstream page(read_file(WEFT_SOURCE_DIR "/docs/settings.md"));
  for (std::string line; std::getline(page, line);)
    if (std::erase(line, '`'); line.starts_with("| WEFT_"))
      documented.push_back(line);

  ASSERT_EQ(documented.size(), setting_table().size());
  auto row = documented.begin();
  for (const SettingRow& setting : setting_table())
    EXPECT_THAT(*row++, testing::StartsWith(std::string("| ") + setting.name + " | " +
                                            setting.accepts + " |"));
}

} // namespace
} // namespace weft

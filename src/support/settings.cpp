#include "support/settings.hpp"

#include "support/os/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace weft {
namespace {

namespace fs = std::filesystem;
using std::string_view;

constexpr unsigned max_discrete_devices = 16;

/// Without case or the blanks around it. A file of variables saved on Windows leaves a CR.
std::string normalised(string_view text) {
  constexpr string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  std::string word(text.substr(0, text.find_last_not_of(blanks) + 1));
  for (char& c : word)
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
  return word;
}

bool parse_switch(string_view text, bool& result) {
  const std::string word = normalised(text);
  const bool on = word == "1" || word == "on" || word == "true" || word == "yes";
  const bool off = word == "0" || word == "off" || word == "false" || word == "no";
  if (on || off)
    result = on;
  return on || off;
}

bool parse_count(string_view text, unsigned most, unsigned& result) {
  const std::string word = normalised(text);
  unsigned count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || *end != '\0' || count < 1 || count > most)
    return false;
  result = count;
  return true;
}

bool parse_size(string_view text, uint64_t least, uint64_t& result) {
  const std::string word = normalised(text);
  double number = 0;
  const auto [end, error] =
      std::from_chars(word.data(), word.data() + word.size(), number, std::chars_format::fixed);
  const std::string unit = normalised(end);
  const size_t power = unit.empty() ? string_view::npos : string_view("kmgt").find(unit[0]);
  if (error != std::errc() || power == string_view::npos)
    return false;
  if (const std::string rest = unit.substr(1); !rest.empty() && rest != "b" && rest != "ib")
    return false;
  const double bytes = number * static_cast<double>(1024ULL << (10 * power));
  if (!(bytes >= static_cast<double>(least) && bytes < 0x1p60))
    return false;
  result = static_cast<uint64_t>(bytes);
  return true;
}

/// Absolute, because the application may change directory.
bool parse_path(string_view text, fs::path& result) {
  std::error_code error;
  fs::path path = fs::absolute(text, error);
  if (!error)
    result = std::move(path);
  return !error;
}

/// A set-user-ID program must not let its caller choose files.
string_view variable(const char* name) {
  const char* const value = trusted_variable(name);
  return value != nullptr ? value : "";
}

/// The process's number among those of its job on this machine. Slurm's comes last, because ranks
/// that mpirun starts inside an allocation all inherit one value of it.
std::optional<unsigned> local_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                           "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"}) {
    const string_view text = variable(name);
    if (unsigned rank = 0; std::from_chars(text.begin(), text.end(), rank).ec == std::errc())
      return rank;
  }
  return std::nullopt;
}

bool parse_devices(Settings& settings, string_view text) {
  Settings chosen = settings;
  chosen.cpu_device = chosen.gpu_devices = false;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    const std::string word = normalised(text.substr(start, end - start));
    start = end + 1;
    if (word == "auto")
      chosen.local_rank = local_rank();
    if (word == "cpu")
      chosen.cpu_device = true;
    else if (word == "gpu")
      chosen.gpu_devices = true;
    else if (word == "all" || word == "auto")
      chosen.cpu_device = chosen.gpu_devices = true;
    else if (word == "discrete")
      chosen.discrete_devices = 1;
    else if (constexpr string_view prefix = "discrete:";
             !word.starts_with(prefix) ||
             !parse_count(word.substr(prefix.size()), max_discrete_devices,
                          chosen.discrete_devices))
      return false;
  }
  settings = chosen;
  return true;
}

bool parse_cpu_level(Settings& settings, string_view text) {
  constexpr std::pair<string_view, CpuLevel> levels[] = {
      {"sse4", CpuLevel::sse4}, {"avx2", CpuLevel::avx2}, {"avx512", CpuLevel::avx512}};
  for (const auto& [name, level] : levels)
    if (normalised(text) == name) {
      settings.cpu_level = level;
      return true;
    }
  return false;
}

template <class Mode>
bool parse_eagerness(string_view text, Mode& mode) {
  bool on = false;
  if (parse_switch(text, on))
    mode = on ? Mode::on : Mode::off;
  else if (normalised(text) == "eager")
    mode = Mode::eager;
  else
    return false;
  return true;
}

bool parse_check_device(Settings& settings, string_view text) {
  if (normalised(text) != "cpu" && normalised(text) != "gpu")
    return false;
  settings.check_on_card = normalised(text) == "gpu";
  return true;
}

bool parse_keep_files(Settings& settings, string_view text) {
  bool on = false;
  if (parse_switch(text, on))
    return !on || parse_path("weft-files", settings.keep_files);
  return parse_path(text, settings.keep_files);
}

constexpr SettingRow table[] = {
    {"WEFT_DEVICES",
     "a comma-separated list of cpu, gpu, all, auto and discrete:N, with N from 1 to 16",
     parse_devices},
    {"WEFT_THREADS", "a number from 1 to 4096",
     [](Settings& s, string_view text) { return parse_count(text, 4096, s.threads); }},
    {"WEFT_CPU", "sse4, avx2 or avx512", parse_cpu_level},
    {"WEFT_QUICK_CODE", "0 or 1",
     [](Settings& s, string_view text) { return parse_switch(text, s.quick_code); }},
    {"WEFT_FUSION", "0, 1 or eager",
     [](Settings& s, string_view text) { return parse_eagerness(text, s.fusion); }},
    {"WEFT_CACHE", "0 or 1",
     [](Settings& s, string_view text) { return parse_switch(text, s.cache); }},
    {"WEFT_CACHE_DIR", "a folder",
     [](Settings& s, string_view text) { return parse_path(text, s.cache_dir); }},
    {"WEFT_CACHE_SIZE", "a size with a unit (K, M, G or T), at least 64K",
     [](Settings& s, string_view text) { return parse_size(text, 64 << 10, s.cache_size); }},
    {"WEFT_BUILD_SECONDS", "a number from 1 to 86400",
     [](Settings& s, string_view text) { return parse_count(text, 86400, s.build_seconds); }},
    {"WEFT_BUILD_MEMORY", "a size with a unit (K, M, G or T), at least 64M",
     [](Settings& s, string_view text) { return parse_size(text, 64 << 20, s.build_memory); }},
    {"WEFT_KEEP_FILES", "a folder, or 1 for ./weft-files", parse_keep_files},
    {"WEFT_LOG", "0 or 1", [](Settings& s, string_view text) { return parse_switch(text, s.log); }},
    {"WEFT_DEBUG", "0 or 1",
     [](Settings& s, string_view text) { return parse_switch(text, s.debug); }},
    {"WEFT_CHECK", "a file",
     [](Settings& s, string_view text) { return parse_path(text, s.check); }},
    {"WEFT_CHECK_DEVICE", "cpu or gpu", parse_check_device},
    {"WEFT_CHECK_BOUNDS", "0 or 1",
     [](Settings& s, string_view text) { return parse_switch(text, s.check_bounds_only); }},
    {"WEFT_CHECK_SCREEN", "0, 1 or eager",
     [](Settings& s, string_view text) { return parse_eagerness(text, s.screen); }},
    {"WEFT_TRACE", "a file",
     [](Settings& s, string_view text) { return parse_path(text, s.trace); }},
};

fs::path default_cache_dir() {
  if (const fs::path caches = variable("XDG_CACHE_HOME"); caches.is_absolute())
    return caches / "weft";
  if (const fs::path home = variable("HOME"); home.is_absolute())
    return home / ".cache/weft";
  return {};
}

} // namespace

std::span<const SettingRow> setting_table() {
  return table;
}

Settings read_settings(std::vector<std::string>& problems) {
  Settings result;
  result.cache_dir = default_cache_dir();
  for (const SettingRow& setting : table)
    if (const string_view value = variable(setting.name);
        !value.empty() && !setting.apply(result, value))
      problems.push_back(
          fmt::format("{}={:?} is ignored: it accepts {}", setting.name, value, setting.accepts));
  return result;
}

const Settings& settings() {
  static const auto* const instance = [] {
    std::vector<std::string> problems;
    const auto* const result = new Settings(read_settings(problems));
    for (const std::string& problem : problems)
      std::fprintf(stderr, "weft: %s\n", problem.c_str());
    return result;
  }();
  return *instance;
}

} // namespace weft

#include "cli/suppressions.hpp"

#include "artifact/finding_text.hpp"
#include "support/os/files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace weft::cli {
namespace {

using std::string_view;

constexpr uint64_t most_bytes = 16 << 20;
constexpr size_t most_bad_lines = 10;
constexpr string_view blanks = " \t";

struct BadLine : std::runtime_error {
  template <class... Arguments>
  explicit BadLine(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

/// `*` stands for any text.
bool fits(string_view pattern, string_view text) {
  size_t star = pattern.find('*');
  if (star == string_view::npos)
    return pattern == text;
  if (!text.starts_with(pattern.substr(0, star)))
    return false;
  text.remove_prefix(star);
  for (pattern.remove_prefix(star + 1); (star = pattern.find('*')) != string_view::npos;
       pattern.remove_prefix(star + 1)) {
    const size_t found = text.find(pattern.substr(0, star));
    if (found == string_view::npos)
      return false;
    text.remove_prefix(found + star);
  }
  return text.ends_with(pattern);
}

/// Without its quotes. It is empty at the end of the line, and at a comment.
std::string take_word(string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  if (line.starts_with('#'))
    line = {};
  std::string word;
  while (!line.empty() && blanks.find(line.front()) == string_view::npos) {
    const bool is_quoted = line.front() == '"' || line.front() == '\'';
    const size_t last = is_quoted ? line.find(line.front(), 1) : 0;
    if (last == string_view::npos)
      throw BadLine("a quote is not closed");
    word += is_quoted ? line.substr(1, last - 1) : line.substr(0, 1);
    line.remove_prefix(last + 1);
  }
  return word;
}

Suppression::Place parse_place(string_view text) {
  const size_t colon = text.rfind(':');
  const string_view number = colon == string_view::npos ? "" : text.substr(colon + 1);
  if (colon == string_view::npos || number.find_first_of("/\\") != string_view::npos)
    return {std::string(text)};
  Suppression::Place place{std::string(text.substr(0, colon))};
  const char* const end = std::to_address(number.end());
  if (std::from_chars(std::to_address(number.begin()), end, place.line).ptr != end ||
      place.line == 0 || place.file.empty())
    throw BadLine("{:?} is neither FILE nor FILE:LINE", text);
  return place;
}

void add_condition(Suppression& rule, const std::string& word) {
  const size_t equals = word.find('=');
  const std::string key = word.substr(0, equals);
  const std::string value = equals == std::string::npos ? "" : word.substr(equals + 1);
  if (key != "kernel" && key != "memory" && key != "message" && key != "at")
    throw BadLine("{:?} is no condition: those are kernel=, at=, memory= and message=", word);
  if (value.empty())
    throw BadLine("{0} has no value: write {0}=VALUE, without spaces", key);
  if (value.starts_with("\u201c") || value.starts_with("\u2018"))
    throw BadLine("the value of {} has a curly quote: write \" or '", key);
  if (key == "kernel")
    rule.kernels.push_back(value);
  else if (key == "memory")
    rule.memories.push_back(value);
  else if (key == "message")
    rule.messages.push_back("*" + value + "*");
  else
    rule.places.push_back(parse_place(value.starts_with("./") ? value.substr(2) : value));
}

std::optional<Suppression> parse_rule(string_view line) {
  const std::string kind = take_word(line);
  if (kind.empty())
    return std::nullopt;
  Suppression rule{.kind = kind_named(kind)};
  if (!rule.kind && kind != "*")
    throw BadLine("{:?} is no kind of fault: a rule starts with one, such as data-race, or with *",
                  kind.substr(0, 80));
  while (line.find_first_not_of(blanks) != string_view::npos)
    if (const std::string word = take_word(line); !word.empty())
      add_condition(rule, word);
  return rule;
}

/// Windows saves files in UTF-16, or with a mark before their UTF-8.
std::string text_of(const std::string& bytes) {
  const bool is_big_endian = bytes.starts_with("\xFE\xFF");
  if (!is_big_endian && !bytes.starts_with("\xFF\xFE"))
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  std::u16string units;
  for (size_t index = 2; index + 1 < bytes.size(); index += 2)
    units += static_cast<char16_t>(static_cast<uint8_t>(bytes[index + !is_big_endian]) << 8 |
                                   static_cast<uint8_t>(bytes[index + is_big_endian]));
  return std::filesystem::path(units).string();
}

} // namespace

bool Suppression::matches(const Finding& finding) const {
  const auto is_kernel = [&](const std::string& pattern) {
    const auto is_named = [&](const std::string& name) {
      return !name.empty() && (fits(pattern, name) || fits(pattern, readable_name(name)));
    };
    return is_named(finding.kernel) ||
           std::ranges::any_of(finding.culprits, is_named, &Culprit::command);
  };
  const auto is_memory = [&](const std::string& pattern) {
    return finding.extent && fits(pattern, finding.extent->name);
  };
  const auto is_message = [&](const std::string& pattern) {
    return fits(pattern, finding.message);
  };
  const auto is_place = [&](const Place& place) {
    return std::ranges::any_of(finding.culprits, [&](const Culprit& culprit) {
      return !culprit.file.empty() && (place.line == 0 || place.line == culprit.line) &&
             (fits(place.file, culprit.file) || fits("*/" + place.file, culprit.file));
    });
  };
  return kind.value_or(finding.kind) == finding.kind && std::ranges::all_of(kernels, is_kernel) &&
         std::ranges::all_of(memories, is_memory) && std::ranges::all_of(messages, is_message) &&
         std::ranges::all_of(places, is_place);
}

std::vector<Suppression> read_suppressions(const std::string& path) {
  const std::string text = text_of(read_file(path, most_bytes));
  std::vector<Suppression> rules;
  std::vector<std::string> problems;
  size_t number = 1;
  for (size_t start = 0; start < text.size() && problems.size() < most_bad_lines; ++number) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    try {
      if (std::optional<Suppression> rule =
              parse_rule(string_view(text).substr(start, end - start)))
        rules.emplace_back(std::move(*rule)).origin = fmt::format("{}:{}", path, number);
    } catch (const BadLine& problem) {
      problems.push_back(fmt::format("{}:{}: {}", path, number, problem.what()));
    }
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  if (!problems.empty())
    throw std::runtime_error(fmt::format("{}", fmt::join(problems, "\nweft: ")));
  return rules;
}

} // namespace weft::cli

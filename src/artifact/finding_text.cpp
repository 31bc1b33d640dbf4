#include "artifact/finding_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cxxabi.h>
#include <fstream>
#include <memory>

namespace weft {
namespace {

constexpr std::array kind_names{
    "out-of-bounds",    "misaligned",   "read-only-write", "uninitialised-read",
    "data-race",        "command-race", "host-race",       "barrier-divergence",
    "division-by-zero", "failed-call",  "mapped-use",      "released-use",
    "wrong-device",     "leak"};
static_assert(kind_names.size() == static_cast<size_t>(Finding::Kind::leak) + 1);

std::string id_text(const std::array<uint64_t, 3>& id, uint32_t dimensions) {
  if (dimensions == 1)
    return std::to_string(id[0]);
  return fmt::format("({})", fmt::join(std::span(id).first(dimensions), ", "));
}

std::string culprit_text(const Culprit& culprit, uint32_t dimensions) {
  const std::string who =
      !culprit.command.empty()
          ? fmt::format("{} ({})", readable_name(culprit.command), culprit.position)
          : fmt::format(
                "work-item {} (local id {} in group {})", id_text(culprit.global_id, dimensions),
                id_text(culprit.local_id, dimensions), id_text(culprit.group_id, dimensions));
  if (culprit.action == "return")
    return fmt::format("  {} has returned from the kernel\n", who);
  std::string text = fmt::format("  {} by {}\n", culprit.action, who);
  if (!culprit.file.empty())
    text += fmt::format("    at {}:{}\n", culprit.file, culprit.line);
  if (const std::string source = source_text(culprit); !source.empty())
    text += fmt::format("    | {}\n", source);
  return text;
}

} // namespace

std::string readable_name(const std::string& kernel) {
  constexpr std::string_view prefix = "_ZTS";
  if (!kernel.starts_with(prefix))
    return kernel;
  const std::unique_ptr<char, decltype(&std::free)> type(
      abi::__cxa_demangle(&kernel[prefix.size()], nullptr, nullptr, nullptr), std::free);
  return type ? type.get() : kernel;
}

const char* kind_name(Finding::Kind kind) {
  return kind_names.at(static_cast<size_t>(kind));
}

std::optional<Finding::Kind> kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(kind_names, name);
  if (found == kind_names.end())
    return std::nullopt;
  return static_cast<Finding::Kind>(found - kind_names.begin());
}

const char* space_name(MemorySpace space) {
  switch (space) {
  case MemorySpace::private_memory:
    return "private";
  case MemorySpace::constant:
    return "constant";
  case MemorySpace::local:
    return "local";
  case MemorySpace::global:
    return "global";
  }
  return "";
}

std::string source_text(const Culprit& culprit) {
  constexpr size_t longest = 200;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(culprit.file, ignored))
    return "";
  std::ifstream file(culprit.file);
  std::string line;
  for (uint32_t number = 0; number < culprit.line; ++number)
    if (!std::getline(file, line))
      return "";
  if (line.starts_with("\xEF\xBB\xBF"))
    line.erase(0, 3);
  line.erase(line.find_last_not_of(std::string_view(" \t\r\0", 4)) + 1);
  line.erase(0, line.find_first_not_of(" \t"));
  return line.size() > longest ? line.substr(0, longest) + "..." : line;
}

std::string finding_text(const Finding& finding) {
  std::string text = kind_name(finding.kind);
  if (!finding.kernel.empty())
    text += " in kernel " + readable_name(finding.kernel);
  if (finding.count > 1)
    text += fmt::format(", {} times", finding.count);
  text += fmt::format(":\n  {}\n", finding.message);
  for (const Culprit& culprit : finding.culprits)
    text += culprit_text(culprit, finding.dimensions);
  return text;
}

} // namespace weft

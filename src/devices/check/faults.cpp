#include "devices/check/faults.hpp"

#include "artifact/finding_text.hpp"

#include <fmt/ranges.h>

#include <cstdio>
#include <set>

namespace weft::check {
namespace {

/// A race is the same whichever side comes first.
std::string identity_of(const Finding& finding) {
  std::set<std::string> sides;
  for (const Culprit& culprit : finding.culprits)
    sides.insert(fmt::format("{} {}:{}", culprit.action, culprit.file, culprit.line));
  return fmt::format("{} {} {}", finding.kernel, finding.extent ? finding.extent->name : "",
                     fmt::join(sides, " "));
}

/// Under a debugger there is only one thread.
bool is_new_to_debugger(const Finding& finding) {
  static auto* const seen = new std::set<std::pair<Finding::Kind, std::string>>;
  return seen->emplace(finding.kind, finding.identity).second;
}

} // namespace

bool Faults::is_wanted(Finding::Kind kind) {
  using enum Finding::Kind;
  return !settings().check_bounds_only ||
         (kind != uninitialised_read && kind != barrier_divergence && kind != division_by_zero);
}

bool Faults::add_first(const Key& key, const std::function<Finding()>& describe) noexcept {
  try {
    Finding finding = describe();
    finding.kind = key.kind;
    finding.identity = identity_of(finding);
    report(finding);
    const bool stop = settings().debug && is_new_to_debugger(finding);
    if (stop)
      std::fprintf(stderr, "\n%s", finding_text(finding).c_str());
    finding.count = 0;
    counted_.emplace(key, std::move(finding));
    return stop;
  } catch (const std::exception&) {
    report_loss("a fault was found, but there is no memory to report it");
    return false;
  }
}

void Faults::flush() noexcept {
  for (const auto& [key, finding] : counted_)
    if (finding.count != 0)
      report(finding);
  counted_.clear();
}

} // namespace weft::check

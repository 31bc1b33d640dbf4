#include "findings.hpp"

#include "artifact/finding_text.hpp"
#include "plants.hpp"
#include "print.hpp"
#include "support/os/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unistd.h>
#include <utility>

namespace weft::random {

Findings::Findings()
    : path_(std::filesystem::temp_directory_path() / fmt::format("weft-random-{}", getpid())),
      log_path_(path_.string() + ".log") {
  setenv("WEFT_CHECK", path_.c_str(), 1);
  setenv("WEFT_LOG", "1", 1);
  if (std::freopen(log_path_.c_str(), "w", stderr) == nullptr)
    throw std::runtime_error("cannot write " + log_path_.string());
}

Findings::~Findings() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
  std::filesystem::remove(log_path_, ignored);
}

std::string Findings::compare(const Program& program) {
  std::string expected;
  for (const Launch& launch : program.launches)
    expected = std::max(expected, planted_verdict(program, launch));
  const std::string source = source_of(program);
  const size_t line = 1 + std::ranges::count(source.substr(0, source.find(planted_comment)), '\n');

  const std::vector<Finding> all = read_findings(read_file(path_));
  const std::span found = std::span(all).subspan(std::exchange(seen_, all.size()));
  std::fflush(stderr);
  const std::string whole_log = read_file(log_path_);
  const std::string log = whole_log.substr(std::exchange(log_seen_, whole_log.size()));
  for (const Finding& finding : found)
    if (kind_name(finding.kind) != expected || finding.culprits.at(0).line != line)
      return "the checker found a fault that is not there\n" + finding_text(finding);
  if (found.empty() && !expected.empty())
    return "the checker missed a fault\n" + expected;
  // Only pointers from global memory, and atomics, are reasons to use the fibers for a correct
  // kernel.
  if (found.empty() && log.find("on fibers") != std::string::npos &&
      log.find("takes a pointer from memory") == std::string::npos &&
      log.find("may order itself") == std::string::npos)
    return "a correct kernel was not screened\n" + log;
  return "";
}

} // namespace weft::random

#include "cli/doctor/findings.hpp"

#include "cli/streams.hpp"

#include <fmt/format.h>

#include <utility>

namespace weft::cli {
namespace {

void print_line(std::string_view label, std::string_view text) {
  while (text.ends_with('\n'))
    text.remove_suffix(1);
  for (size_t start = 0; start < text.size(); label = "") {
    const size_t end = std::min(text.find('\n', start), text.size());
    print_out("  {:<8} {}\n", label, text.substr(start, end - start));
    start = end + 1;
  }
}

} // namespace

void Findings::section(std::string_view title) {
  print_out("{}{}\n", std::exchange(started_, true) ? "\n" : "", title);
}

void Findings::fine(std::string_view text) {
  print_line("ok", text);
}

void Findings::note(std::string_view text, std::string_view advice) {
  print_line("note", text);
  print_line("", advice);
}

void Findings::problem(std::string_view text, std::string_view fix) {
  ++problems_;
  print_line("PROBLEM", text);
  // Only a failure that a limit may have caused names it.
  if (text.find("(`ulimit -") != std::string_view::npos)
    print_line("fix", "Raise that limit, and run this again.");
  else
    print_line("fix", fix);
}

} // namespace weft::cli

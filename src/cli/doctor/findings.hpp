#pragma once

#include "support/os/children.hpp"

#include <string>
#include <string_view>

namespace weft::cli {

/// Prints what the doctor finds, and counts the problems.
class Findings {
public:
  void section(std::string_view title);
  void fine(std::string_view text);
  /// Something that may be intended.
  void note(std::string_view text, std::string_view advice = {});
  void problem(std::string_view text, std::string_view fix);

  unsigned problems() const { return problems_; }

private:
  bool started_ = false;
  unsigned problems_ = 0;
};

void examine_loader(Findings& findings);
void examine_drivers(Findings& findings);
void examine_nvidia(Findings& findings);
void examine_devices(Findings& findings);

} // namespace weft::cli

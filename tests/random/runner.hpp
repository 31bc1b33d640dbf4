#pragma once

#include "findings.hpp"
#include "fixture.hpp"
#include "ways.hpp"

namespace weft::random {

/// Runs programs on Weft. Its settings are read once, so a process can have only one of these.
class Runner {
public:
  explicit Runner(const Way& way);

  unsigned sub_group_size() const;

  /// The first way in which Weft's results differ from the host's; empty if there is none.
  /// Throws Undefined.
  std::string compare(const Program& program) const;

private:
  std::string run(const Program& program, const std::vector<std::vector<Bytes>>& expected) const;

  std::unique_ptr<Findings> findings_; ///< Only for the checker
  test::Session session_;
};

} // namespace weft::random

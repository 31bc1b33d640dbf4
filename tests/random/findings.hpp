#pragma once

#include "program.hpp"

#include <filesystem>

namespace weft::random {

/// What the checker says in this process. It must be made before Weft starts.
class Findings {
public:
  Findings();
  ~Findings();
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;

  /// How all that it has said since the last call differs from the truth; empty if it does not.
  std::string compare(const Program& program);

private:
  std::filesystem::path path_;
  std::filesystem::path log_path_;
  size_t seen_ = 0;
  size_t log_seen_ = 0;
};

} // namespace weft::random

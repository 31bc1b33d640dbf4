#pragma once

#include "support/descriptor.hpp"

#include <span>
#include <string>
#include <vector>

namespace weft {

/// Takes over a descriptor that was just opened, and gives it a number that is neither a standard
/// stream's nor one that spawn_detached assigns. Throws std::system_error for -1.
Descriptor moved_out_of_the_way(int descriptor);

/// Starts a program that is no child of the application: wait() does not see it, and no SIGCHLD is
/// sent. It gets `descriptors[i]` as its descriptor i (nothing for -1), and every signal blocked.
/// Throws std::system_error; a failure of execve itself is reported on the program's stderr.
void spawn_detached(const std::vector<std::string>& arguments,
                    const std::vector<std::string>& environment, std::span<const int> descriptors);

} // namespace weft

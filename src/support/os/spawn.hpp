#pragma once

#include "support/os/descriptor.hpp"

#include <span>
#include <string>
#include <vector>

namespace weft {

/// Starts a program that is no child of the application: wait() does not see it, and no SIGCHLD is
/// sent. It gets `descriptors[i]` as its descriptor i (nothing for -1), and every signal blocked.
/// They must have been moved_out_of_the_way().
/// Throws std::system_error; a failure of execve itself is reported on the program's stderr.
void spawn_detached(const std::vector<std::string>& arguments,
                    const std::vector<std::string>& environment, std::span<const int> descriptors);

/// Throws std::system_error.
Descriptor open_null_device();

/// A descriptor that becomes readable when this process ends; empty where the kernel has none.
Descriptor open_own_process();

} // namespace weft

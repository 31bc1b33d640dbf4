// This process, and the programs that the `weft` command runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

uint32_t process_id();

/// Each may be null.
void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

/// Runs no destructor and flushes nothing. Safe in a signal handler.
[[noreturn]] void exit_at_once(int status);

/// Null if it is unset, and in a set-user-ID program.
const char* trusted_variable(const char* name);
void set_variable(const std::string& name, const std::string& value);
void unset_variable(const std::string& name);

/// Makes a write to a closed pipe, or past `ulimit -f`, fail instead of ending the process.
void survive_failed_writes();

/// Becomes the program. If it cannot be started, says why and returns a shell's status for that.
int replace_with(const std::vector<std::string>& program);

/// Runs the program to its end, and returns its status as a shell would. Signals that ask this
/// process to end are left to the program.
int run_to_end(const std::vector<std::string>& program);

} // namespace weft

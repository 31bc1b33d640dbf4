// What `ulimit` has set, for the messages of failures that it may have caused. Each note starts
// with a space, and is empty if there is no such limit.
#pragma once

#include <cstdint>
#include <string>

namespace weft {

/// The lesser of the limits on address space and on data; UINT64_MAX if there is none.
uint64_t memory_limit();

/// For a process that sets its own limit on data, which is then not the user's `ulimit -d`.
void disown_data_limit();

std::string note_on_memory_limit();
std::string note_on_file_limit();
std::string note_on_descriptor_limit();
std::string note_on_process_limit();
std::string note_on_time_limit();

} // namespace weft

#pragma once

#include <filesystem>

namespace weft {

/// weft-UID among the temporary files, for what must outlast a process but need not last for good.
/// Nobody else can write to it. Throws std::runtime_error if there is nowhere to make it.
std::filesystem::path user_scratch_directory();

} // namespace weft

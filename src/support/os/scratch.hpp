#pragma once

#include <filesystem>
#include <functional>

namespace weft {

/// Calls `use` with weft-UID among the temporary files, a folder to which nobody else can write. It
/// is for what must outlast a process but need not last for good.
///
/// While `use` throws std::system_error, as on a full disk, it is called with the next of TMPDIR,
/// /tmp and /dev/shm. Returns its result. Throws std::runtime_error if none of them will do.
std::filesystem::path
in_scratch_directory(const std::function<std::filesystem::path(const std::filesystem::path&)>& use);

} // namespace weft

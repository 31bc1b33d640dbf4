// Whole files. Failures throw std::system_error, whose message names the path.
#pragma once

#include "support/bytes.hpp"
#include "support/os/descriptor.hpp"

#include <filesystem>
#include <functional>
#include <string_view>

namespace weft {

/// Also reads pipes and the files of /proc. Fails with EFBIG after `limit` bytes.
Bytes read_file(const std::filesystem::path& path, uint64_t limit = UINT64_MAX);

/// From the descriptor's position to its end.
Bytes read_all(int descriptor, uint64_t limit = UINT64_MAX);

/// Readers see the old file or the whole new one, which only its owner can read. The temporary
/// file's name is the path followed by a dot and six characters.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Fails with EFBIG, instead of raising SIGXFSZ, if the file would pass the process's limit.
/// The message says that `what` cannot be written.
void write_all(int descriptor, std::string_view bytes, std::string_view what);

/// Takes over a descriptor that was just opened, and gives it a number from 10 on. A standard
/// stream may have been closed, and what is printed must not land in it. Fails with errno for -1.
Descriptor moved_out_of_the_way(int descriptor,
                                std::string_view action = "cannot open a descriptor");

/// A file with no name, which needs no writable folder.
Descriptor memory_file(const char* what, std::string_view bytes = {});

/// Makes a file that only its owner can read, and adds six characters to `path` for its name.
Descriptor make_unique_file(std::string& path);

bool is_readable(const std::filesystem::path& path);
bool is_terminal(int descriptor);

/// Calls `function`, which must not throw, with standard output going to `file`.
void with_output_to(const Descriptor& file, const std::function<void()>& function);

/// Where this process, its children and a debugger can open its descriptors by their numbers.
std::filesystem::path descriptor_folder();

/// Makes the folder and those above it. Only their owner can enter the ones that are new.
void make_private_directories(const std::filesystem::path& path);

/// Throws the error in errno.
[[noreturn]] void throw_system_error(std::string_view action);

} // namespace weft

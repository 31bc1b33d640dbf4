#pragma once

#include "artifact/build.hpp"

#include <llvm/Support/VirtualFileSystem.h>

namespace weft::compiler {

/// Where Clang's own headers appear.
constexpr const char* builtin_header_folder = "/<weft>";
constexpr const char* c_header_folder = "/<weft>/c";

/// The files that a build sees: the request's source and headers, in its directory, over the disk.
/// Each look-up on the disk is appended to `dependencies`.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(const BuildRequest& request,
                                                             std::vector<Dependency>& dependencies);

} // namespace weft::compiler

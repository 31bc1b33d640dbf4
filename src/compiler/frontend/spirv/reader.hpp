#pragma once

#include "support/bytes.hpp"

#include <stdexcept>

namespace weft::compiler::spirv {

/// Khronos's reader gave up, crashed or ran out of time.
class ReaderFailure : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The bitcode that Khronos's library makes of a module, with the built-ins of OpenCL C 2.0.
///
/// The library trusts its input: a faulty module makes it exit, crash, spoil its heap or loop. So
/// it runs in a child process with a limit of time. Throws ReaderFailure, or CompileError if the
/// library cannot be loaded.
Bytes read_with_khronos_library(const Bytes& module);

} // namespace weft::compiler::spirv

// The driver's assembler, for threads of Weft's own. While the driver loads PTX as a module it
// holds up every launch, and while it links PTX it does not.
#pragma once

#include "devices/cuda/driver.hpp"

#include <functional>
#include <string>

namespace weft::cuda {

/// Returns a cubin for the current context's card. Throws Error.
std::string assemble(const std::string& ptx);

/// The assembler takes longer to start than to compile a small kernel. On the main thread, this
/// starts it beside whatever the application does before its first launch.
void start_assembler(ContextHandle context) noexcept;

/// Runs `work` with the context current, unless the process has begun to exit. The exit waits for
/// it, since the driver would crash if it were torn down meanwhile.
void unless_exiting(ContextHandle context, const std::function<void()>& work);

} // namespace weft::cuda

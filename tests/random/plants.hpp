// Faults that are planted in random kernels, for the checker to find. Each is one line that uses
// memory of its own, so the kernel's results stay as they were.
#pragma once

#include "evaluate.hpp"

namespace weft::random {

/// The kernel's last parameters: zeros, memory that nothing has written, and Plant::culprit.
constexpr const char* planted_parameters = "global uint* spare, global uint* fresh, uint culprit";
constexpr unsigned planted_words = 2048;
constexpr const char* planted_declarations = "local uint planted[512];";
constexpr const char* planted_comment = "// planted";

/// Adds an Action::planted. For every second seed, no work-item is a culprit.
void plant_fault(Program& program);

std::string planted_line(const Plant& plant);

/// The kind of fault that the launch has, as `weft check` names it, or nothing. Throws Undefined if
/// that depends on more than the host knows.
std::string planted_verdict(const Program& program, const Launch& launch);

} // namespace weft::random

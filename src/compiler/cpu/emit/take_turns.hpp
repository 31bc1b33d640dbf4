#pragma once

#include "compiler/cpu/scalar/frames.hpp"

namespace weft::compiler::cpu {

/// The bits of the byte at Parameter::declined, for a function that can pause.
enum TurnFlag : uint8_t {
  some_paused = 1, ///< Set by the function
  later_round = 2, ///< Set by its caller
};

/// Lets the sub-groups of a group wait for each other, although one thread runs them. The finished
/// function of a step, `width` work-items wide, pauses after some trips of any loop that has an
/// atomic or volatile access. Its caller calls all steps again, for as long as one pauses.
///
/// A step that pauses saves all its live values and where it was, and in the next round goes on
/// with them, so it computes what it would have without the pause. Its lanes pause together, so a
/// sub-group stays whole. A step that has finished does nothing in later rounds.
void take_turns(llvm::Function& step, unsigned width, Frames& frames);

} // namespace weft::compiler::cpu

#pragma once

#include <llvm/IR/Instructions.h>

namespace weft::compiler {

/// Gives the callers of functions that call each other loops to call instead, which call none of
/// them. They must meet no other work-item, since lanes at different depths run a loop's trip
/// together.
///
/// Tail calls become jumps. For the others, each variable, and each value that outlives such a
/// call, becomes a private array with an element for each depth. A call notes where to go on, sets
/// the parameters one level down and jumps to the callee's start; a return jumps back.
///
///     f(n) { return n ? f(n - 1) ^ n : 0; }    start: if (!n) { result = 0; goto leave; }
///                                                     saved[depth++] = n--; goto start;
///                                              back:  result ^= saved[depth];
///                                              leave: if (depth--) goto back;
///
/// A call that finds no room breaks Claim::depth_of_recursion.
void unfold_recursion(llvm::ArrayRef<llvm::Function*> functions);

/// Says that a variable came from inlining a function outside the recursion. No recursive call
/// happens while that one runs, so all depths share the variable, which may itself be a stack.
void share_between_depths(llvm::AllocaInst& variable);

} // namespace weft::compiler

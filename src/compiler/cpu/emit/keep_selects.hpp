#pragma once

#include <llvm/IR/Function.h>

namespace weft::compiler::cpu {

/// Marks scalar selects that choose by loaded data as unpredictable, which changes no result.
///
/// LLVM would turn those of a loop such as `p = key < p[half] ? p : p + half` into branches, to
/// shorten its chain, and on real data half of them are mispredicted. That does not pay where the
/// chains of consecutive searches overlap anyway. So a select is left to LLVM only if the next trip
/// of the loop around the search needs its result, as in a merge.
void keep_selects(llvm::Function& function);

} // namespace weft::compiler::cpu

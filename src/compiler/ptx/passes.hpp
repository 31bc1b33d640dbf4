// The steps from a lowered kernel to PTX, in the order in which they run. One that takes a
// `function` is for the entry and for each of its helpers.
#pragma once

#include "artifact/launch.hpp"
#include "artifact/program_info.hpp"
#include "artifact/variant.hpp"
#include "compiler/common/lowered_kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::ptx {

/// NVPTX's address spaces for global and local memory have SPIR's numbers. Its generic space is 0.
constexpr unsigned flat_space = 0;

constexpr uint32_t warp_size = 32;

/// Keeps only source lines, in the form that leaves the driver's optimisations on.
void keep_only_lines(llvm::Module& module);

/// Replaces the kernel with a PTX entry in NVPTX's address spaces, with the parameters that
/// ptx_launch.hpp describes. Constant memory becomes global memory that is never written. Each
/// local argument becomes a local variable of unknown size. The helpers move to those spaces too.
llvm::Function& make_entry(llvm::Function& kernel);

/// If the kernel asks whether it has textures, makes that one branch between two copies of its
/// body, so that no branch stands between the reads of a filter.
void split_on_textures(llvm::Function& entry);
/// For a form, which runs only if it has them.
void assume_textures(llvm::Module& module);

/// For a kernel that requires sub-groups of `size` work-items, a power of two: makes each a segment
/// of a warp. Afterwards the sub-group primitives number the lanes as the warp does. With a size of
/// 8, `ballot(p)` becomes `ballot(p) >> (lane & 24) & 255`.
void split_warps(llvm::Function& function, uint32_t size);
/// Where in the warp a work-item's segment begins.
llvm::Value* first_lane(llvm::IRBuilder<>& builder, uint32_t size);

/// Implements the primitives in which a sub-group's lanes meet. Each names the lanes that lockstep
/// would bring there, and the card waits for those. It cannot ask which lanes are active instead:
/// the card lets lanes run ahead, after a compare-and-swap loop for one, and they would meet in
/// parts.
///
/// Where no branch can have parted the lanes, that is the whole sub-group, and never
/// another in the same warp, which may be waiting for this one. Otherwise the kernel is
/// structurised, and those who are at `if (c)` or at the end of a loop vote on who goes in.
void lower_meetings(llvm::Function& entry, uint32_t sub_group_size);

/// Moves the stretches of very long functions into helpers, since the time that LLVM and the driver
/// need grows faster than a function does. On a card these may hold barriers and meetings too,
/// which already name their lanes.
void cut_long_functions(llvm::Function& entry);

/// Uses the card's approximate division and square root where `!fpmath` or `afn` allows it.
void approximate_math(llvm::Function& function);

/// The assembler works out an approximate instruction on a constant more exactly than the card
/// does. So `x / n` would change in its last bit once a form knows `n`. The first of these marks
/// the operands that are no constants before any fact is folded in. The second hides from the
/// assembler those that it might find constant by then.
void mark_variable_operands(llvm::Function& function);
void keep_operands_variable(llvm::Function& function);

/// How the card's threads cover the range.
struct Coverage {
  enum Kind : uint8_t {
    grids,  ///< A block for each group, in one grid or several
    groups, ///< The same in one grid, which starts where the range does
    items,  ///< That is left to place_threads. It needs small ids.
  };

  Kind kind = grids;
  Size3 global{}; ///< Zeros if it is not known
};

/// Implements the rest of builtins/primitives.h.
void lower_primitives(llvm::Function& function, const Variant& variant,
                      const Coverage& coverage = {});

/// Gives scopes PTX's names, and puts fences around each read-modify-write that orders other
/// accesses, for which LLVM emits a relaxed instruction.
void order_atomics(llvm::Function& function);

/// Folds the comparisons in loops that the ranges of their operands decide, such as `64 * id + i <
/// 1 << 25` for `i < 32` and `id < 1 << 19`. LLVM leaves many, and a bounds check that stays keeps
/// its loop from being unrolled and its load from being shared. Returns whether there were any.
bool decide_comparisons(llvm::Function& function);

/// Marks the buffers that the kernel never writes, which it then reads through the read-only cache.
/// A call writes those of its arguments that the helper may write through.
/// Requires that no buffer that is written overlaps another.
void mark_read_only_buffers(llvm::Function& entry);

enum class Depth : uint8_t {
  whole_loops, ///< Before work-items are merged: no loop is unrolled in part
  usual,
  deep, ///< For a launch with too few threads to hide the time that a load takes
};

/// Asks for the unrolling that pays on a GPU but exceeds LLVM's limits: whole loops, if they are
/// short or that frees a private array from memory, and a few turns of small inner loops.
/// Returns the instructions that the function will then have.
uint64_t request_unrolling(llvm::Function& function, Depth depth = Depth::usual);

/// Turns `-a * b` into `-(a * b)`, which rounds alike. The card negates an operand for nothing,
/// and `x * x - y * y` can then share a product with `x * x + y * y`. Returns whether there were
/// any.
bool negate_products(llvm::Function& function);

/// Lets the host start a grid from its far end, where the last launch has left data in the cache.
/// The kernel must be mergeable, so that no group waits for another.
void allow_reversal(llvm::Function& entry);

/// In a function that does arithmetic on vectors of bytes or shorts, splits all vectors. LLVM would
/// take a word apart and pack it again for each operation.
void split_narrow_vectors(llvm::Function& function);

/// Gives the distance of two integers, and its addition to a sum, to the card's instruction for
/// both. It knows `a > b ? a - b : b - a`, `max(a, b) - min(a, b)`, and `abs(a - b)` where that
/// cannot overflow. For bytes, LLVM would spend seven instructions on each.
void sum_distances(llvm::Function& function);

/// The card has 32-bit registers, so an operation on bytes or shorts first extends its operands,
/// and LLVM narrows all that it can. This computes them in words instead, and extends a word only
/// where its upper bits would matter and are not already right:
///
///     min(a + b, c) >> 1        min((a + b) & 255, c) >> 1, for bytes that were loaded
///
/// The lower bits of a sum, a product or a left shift depend only on its operands' lower bits.
void widen_integers(llvm::Function& function);

/// PTX converts between shared and generic addresses by adding an offset, to 0 as well. Makes a
/// null pointer stay null. It comes after LLVM's optimisations, which take the conversion for one
/// that does.
void keep_null_pointers(llvm::Function& function);

/// The code generator of LLVM 22 takes a constant out of an extended index even if the sum wraps or
/// is truncated: it reads `p[(char)(i + 128)]` at `p[(char)i - 128]`. Freezes such sums, which
/// changes no value and leaves it nothing to take.
void hide_wrapping_indices(llvm::Function& function);

/// Moves the helpers' private variables into one of the entry's, since the assembler of CUDA 13.0
/// may make the address of a callee's variable from a register that it has never set. A helper's
/// variables lie after those of all its callers, as on a stack. pass_values_down must follow.
void lend_frames(llvm::Function& entry);

/// The card's atomic float addition flushes denormals. Leaves it to the addends for which that
/// makes no difference, and adds tiny ones by compare-and-swap.
void keep_denormal_sums(llvm::Function& function);

/// The assembler adds to a half atomically by compare-and-swap on the word around it, and every NaN
/// becomes 0x7fff. Writes that loop here, with the NaNs of x86-64, which Khronos's tests compare
/// bit by bit: 1 + NaN keeps the sign and payload, as IEEE 754 recommends, and inf - inf is 0xfe00.
void keep_nans_in_sums(llvm::Function& function);

/// Places the local variables and arguments in dynamic shared memory. Returns the bytes that the
/// variables take, a multiple of max_alignment. On some cards shared memory starts at address 0, so
/// its start stays empty if the kernel could take an object there for the null pointer.
/// A helper into which LLVM has propagated a local argument then needs pass_values_down.
uint32_t lay_out_shared_memory(llvm::Function& entry);

/// Where a helper uses a value from the start of the entry, which is no valid IR, gives it and the
/// functions that lead to it a parameter for that value.
void pass_values_down(llvm::Function& entry);

/// Steers clear of two faults in the code that LLVM and NVIDIA's assembler make for calls.
void protect_calls(llvm::Function& entry);

} // namespace weft::compiler::ptx

// The form in which the CPU back end's passes see a kernel: a function that runs one work-item.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace weft::compiler::cpu {

/// The parameters of an item function, and of every region and variation made from it. A helper
/// has them too, before its own.
enum class Parameter : uint8_t {
  launch, ///< The first four are those of CpuEntry
  arguments,
  locals,
  frames,
  saved,       ///< The values that the whole group had at the last barrier
  saving,      ///< Those that it will have at the next
  declined,    ///< An i8 that a fast path sets, having done nothing, if it does not apply
  frame_items, ///< The length of each array in the frames
  item,        ///< This work-item's index in those arrays
  x,           ///< Local ids; global ids without the offset if the kernel ignores groups
  y,
  z,
  x_end, ///< The first x that is outside the range
  group_x,
  group_y,
  group_z,
};

constexpr unsigned item_parameters = static_cast<unsigned>(Parameter::group_z) + 1;

inline llvm::Argument* parameter(llvm::Function& function, Parameter which,
                                 unsigned dimension = 0) {
  return function.getArg(static_cast<unsigned>(which) + dimension);
}

constexpr int64_t cache_line_bytes = 64;

/// The work-items that one call of a vectorised function runs in lockstep: a block of parts, each a
/// vector of `width` neighbours in x.
struct Layout {
  unsigned width = 1;
  std::array<unsigned, 2> parts{1, 1}; ///< Side by side in x, and in y
  unsigned items_per_row = 0;          ///< The distance between rows in Parameter::item

  unsigned part_count() const { return parts[0] * parts[1]; }
  /// The ids that it covers in x and in y.
  std::array<unsigned, 2> step() const { return {width * parts[0], parts[1]}; }
};

inline auto own_parameters(llvm::Function& function) {
  return llvm::drop_begin(function.args(), item_parameters);
}

/// What a caller gives for one of the usual parameters: its own, unless only regions use that.
llvm::Value* passed_to_helper(llvm::Argument& usual);

/// How a helper's own parameter changes from one lane to the next: by a constant, which is 0 if all
/// lanes have the same, or else in any way.
using LaneStride = std::optional<int64_t>;

LaneStride lane_stride(const llvm::Argument& own);
void set_lane_stride(llvm::Argument& own, LaneStride stride);

/// The parameters that are not the same for all of a layout's work-items.
llvm::SmallVector<const llvm::Value*> varying_parameters(llvm::Function& function,
                                                         const Layout& layout);

/// Makes the function return at once for a work-item for which a condition is false, and which may
/// lie outside the range.
void run_only_if(llvm::Function& function,
                 llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> condition);

/// Calls that mean something to the back end itself.
enum class Special : uint8_t {
  none,
  barrier,
  sub_group_barrier,
  ballot,
  shuffle,
  mask,    ///< void(i1): the lanes for which the rest of the block runs
  any,     ///< i1(i1): true in any lane of any part
  first,   ///< T(T): the value in the first lane of the first part, where all lanes run
  follows, ///< i1(T): the lanes' values differ just as shape analysis guesses
  settled, ///< T(T): the same value, known to do so
  bounded, ///< i32(i32, i32 limit): the same value if its magnitude is at most the limit, else
           ///< poison
  claim,   ///< See common/claims.hpp
};

Special special_call(const llvm::Value& value);
llvm::CallInst* call_special(llvm::IRBuilderBase& builder, Special which, llvm::Value* operand);
/// Whether all lanes of all parts get one result, whatever its operand.
bool speaks_for_all(const llvm::Value& value);
/// A Special::any that may also be true where the condition holds in no lane.
llvm::CallInst* call_perhaps(llvm::IRBuilderBase& builder, llvm::Value* condition);
bool may_overstate(const llvm::CallInst& any);
llvm::CallInst* call_bounded(llvm::IRBuilderBase& builder, llvm::Value* value, uint32_t limit);
uint32_t limit_of(const llvm::Value& bounded);
/// The test for which Special::bounded stands, on an i32 or a vector of them.
llvm::Value* is_within_bound(llvm::IRBuilderBase& builder, llvm::Value* value, uint32_t limit);

/// Whether the work-item meets others there: at a barrier, or in an operation of its sub-group.
bool meets_others(const llvm::Instruction& instruction);

/// The offset in the argument block of the buffer that `pointer` points into, if that is plain.
std::optional<uint64_t> buffer_of(llvm::Value* pointer);

/// Whether it is one of the atomics with which printf finds room for its record.
bool reserves_printf_record(const llvm::Instruction& instruction);

/// Whether the result can differ between work-items even if the operands do not.
bool differs_by_nature(const llvm::Instruction& instruction);

} // namespace weft::compiler::cpu

// Where a thread is in the range. It is the id of its block, or in a form that has blocks of its
// own a placeholder for its work-item's place, until place_threads.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace weft::compiler::ptx {

/// Along one of the card's axes.
llvm::CallInst* block_id(llvm::IRBuilder<>& builder, unsigned axis);
llvm::CallInst* block_size(llvm::IRBuilder<>& builder, unsigned axis);
llvm::CallInst* thread_id(llvm::IRBuilder<>& builder, unsigned axis);

/// The global id less the offset, an i32 below `extent`.
llvm::CallInst* item_position(llvm::IRBuilder<>& builder, unsigned dimension, uint64_t extent);

/// For a block_id or an item_position.
std::optional<unsigned> dimension_of(const llvm::Value* position);
llvm::SmallVector<llvm::CallInst*> positions_in(llvm::Function& function, unsigned dimension);

/// Promises that a position, or a thread's id, is below `limit`.
void bound_position(llvm::CallInst& position, uint64_t limit);

} // namespace weft::compiler::ptx

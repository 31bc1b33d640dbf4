// The calls that a back end implements, as builtins/primitives.h declares them.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace weft::compiler {

enum class Primitive : uint8_t {
  global_id,
  local_id,
  group_id,
  global_offset,
  global_size,
  local_size,
  enqueued_local_size,
  num_groups,
  work_dim,
  barrier,
  max_sub_group_size,
  sub_group_local_id,
  sub_group_barrier,
  sub_group_ballot,
  sub_group_shuffle,
  is_local,
  is_private,
  program_variables,
  printf_buffer,
  textures_ready, ///< This and the next are only in the library for PTX
  read_texture,
  claim, ///< See claims.hpp
};

std::optional<Primitive> primitive_named(llvm::StringRef symbol);
/// The one that `value` calls.
std::optional<Primitive> primitive_of(const llvm::Value& value);
llvm::StringRef symbol_of(Primitive primitive);

llvm::CallInst* call_primitive(llvm::IRBuilderBase& builder, Primitive primitive,
                               llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments = {});

/// Whether the lanes of a sub-group that reach it together exchange values or wait for each other.
bool is_sub_group_meeting(const llvm::Instruction& instruction);

/// What of a work-group some code needs, as bits.
enum GroupUse : uint8_t {
  observes_groups = 1, ///< It depends on how the range is cut
  uses_sub_groups = 2,
  uses_scratch = 4, ///< The local memory of the work-group collectives
  has_meeting = 8,  ///< At a barrier, or in an operation of its sub-group
};

/// For a primitive or a compiler hook; none for any other symbol.
unsigned group_use_of(llvm::StringRef symbol);

} // namespace weft::compiler

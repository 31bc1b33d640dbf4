#include "compiler/common/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

using namespace llvm;

namespace {

struct Row {
  Primitive primitive;
  StringLiteral symbol;
  unsigned group_use = 0;
};

constexpr unsigned in_sub_group = observes_groups | uses_sub_groups;

constexpr std::array rows{
    Row{Primitive::global_id, "__weft_global_id"},
    Row{Primitive::local_id, "__weft_local_id", observes_groups},
    Row{Primitive::group_id, "__weft_group_id", observes_groups},
    Row{Primitive::global_offset, "__weft_global_offset"},
    Row{Primitive::global_size, "__weft_global_size"},
    Row{Primitive::local_size, "__weft_local_size", observes_groups},
    Row{Primitive::enqueued_local_size, "__weft_enqueued_local_size", observes_groups},
    Row{Primitive::num_groups, "__weft_num_groups", observes_groups},
    Row{Primitive::work_dim, "__weft_work_dim"},
    Row{Primitive::barrier, "__weft_barrier", observes_groups | has_meeting},
    Row{Primitive::max_sub_group_size, "__weft_max_sub_group_size", in_sub_group},
    Row{Primitive::sub_group_local_id, "__weft_sub_group_local_id", in_sub_group},
    Row{Primitive::sub_group_barrier, "__weft_sub_group_barrier", in_sub_group | has_meeting},
    Row{Primitive::sub_group_ballot, "__weft_sub_group_ballot", in_sub_group | has_meeting},
    Row{Primitive::sub_group_shuffle, "__weft_sub_group_shuffle", in_sub_group | has_meeting},
    Row{Primitive::is_local, "__weft_is_local"},
    Row{Primitive::is_private, "__weft_is_private"},
    Row{Primitive::program_variables, "__weft_program_variables"},
    Row{Primitive::printf_buffer, "__weft_printf_buffer"},
    Row{Primitive::textures_ready, "__weft_textures_ready"},
    Row{Primitive::read_texture, "__weft_read_texture"},
    Row{Primitive::claim, "__weft_claim"},
};

const Row* find_row(StringRef symbol) {
  const auto* const row =
      std::ranges::find(rows, symbol, [](const Row& each) -> StringRef { return each.symbol; });
  return row == rows.end() ? nullptr : row;
}

} // namespace

std::optional<Primitive> primitive_named(StringRef symbol) {
  const Row* const row = find_row(symbol);
  return row ? std::optional(row->primitive) : std::nullopt;
}

std::optional<Primitive> primitive_of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isIntrinsic() ? primitive_named(callee->getName()) : std::nullopt;
}

StringRef symbol_of(Primitive primitive) {
  return std::ranges::find(rows, primitive, &Row::primitive)->symbol;
}

CallInst* call_primitive(IRBuilderBase& builder, Primitive primitive, Type* result,
                         ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol_of(primitive), FunctionType::get(result, types, false));
  CallInst* const call = builder.CreateCall(callee, arguments);
  call->setCallingConv(cast<Function>(callee.getCallee())->getCallingConv());
  return call;
}

bool is_sub_group_meeting(const Instruction& instruction) {
  const std::optional<Primitive> primitive = primitive_of(instruction);
  return primitive && is_contained({Primitive::sub_group_barrier, Primitive::sub_group_ballot,
                                    Primitive::sub_group_shuffle},
                                   *primitive);
}

unsigned group_use_of(StringRef symbol) {
  if (symbol == "__weft_collective_scratch")
    return observes_groups | uses_scratch;
  const Row* const row = find_row(symbol);
  return row ? row->group_use : 0;
}

} // namespace weft::compiler

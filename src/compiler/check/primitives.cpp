#include "compiler/check/primitives.hpp"

#include "compiler/common/compile_error.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/IR/DIBuilder.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

using SiteKind = CheckSite::Kind;

/// A 64-bit word, or the first of three, in the CheckItem or its CheckGroup.
struct Field {
  bool in_group;
  size_t offset;
};

constexpr Field global_id{false, offsetof(CheckItem, global_id)};
constexpr Field local_id{false, offsetof(CheckItem, local_id)};
constexpr Field group_id{true, offsetof(CheckGroup, id)};

class Expander {
public:
  Expander(ItemFunction& item, unsigned sub_group_size)
      : item_(item), sub_group_size_(sub_group_size) {}

  /// They are globals so that every inlined function sees them.
  void declare_ids() {
    Module& module = *item_.function().getParent();
    DICompileUnit* const unit = item_.function().getSubprogram()->getUnit();
    DIBuilder debug(module, true, unit);
    DIType* const word = debug.createBasicType("size_t", 64, dwarf::DW_ATE_unsigned);
    DIType* const triple = debug.createArrayType(
        192, 64, word, debug.getOrCreateArray(debug.getOrCreateSubrange(0, 3)));
    Type* const type = ArrayType::get(Type::getInt64Ty(module.getContext()), 3);
    for (const auto& [name, field] : {std::pair("weft_global_id", global_id),
                                      {"weft_local_id", local_id},
                                      {"weft_group_id", group_id}}) {
      auto* const variable = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage,
                                                Constant::getNullValue(type), name);
      variable->addDebugInfo(
          debug.createGlobalVariableExpression(unit, name, "", unit->getFile(), 0, triple, true));
      shown_ids_.emplace_back(variable, field);
    }
    debug.finalize();
    IRBuilder<> builder(item_.end_of_setup());
    show_ids(builder);
  }

  Value* expand(CallInst& call, Primitive primitive) {
    IRBuilder<> builder(&call);
    const auto operand = [&](unsigned index) {
      return index < call.arg_size() ? call.getArgOperand(index) : builder.getInt32(0);
    };
    const auto read = [&](Field field) {
      return builder.CreateLoad(
          call.getType(),
          builder.CreateGEP(builder.getInt64Ty(), address(builder, field), operand(0)));
    };
    const auto meet = [&](SiteKind kind) {
      CallInst* const result =
          item_.call_hook(builder, offsetof(CheckHooks, meet), builder.getInt32Ty(),
                          {item_.add_site({.kind = kind}, call), operand(0), operand(1)});
      if (kind == SiteKind::barrier)
        item_.stop_if_asked(*result);
      IRBuilder<> next(result->getNextNode());
      show_ids(next);
      return result;
    };
    switch (primitive) {
    case Primitive::global_id:
      return read(global_id);
    case Primitive::local_id:
      return read(local_id);
    case Primitive::group_id:
      return read(group_id);
    case Primitive::sub_group_local_id:
      return read({false, offsetof(CheckItem, lane)});
    case Primitive::global_offset:
      return read({true, offsetof(CheckGroup, range.offset)});
    case Primitive::global_size:
      return read({true, offsetof(CheckGroup, range.global)});
    case Primitive::enqueued_local_size:
      return read({true, offsetof(CheckGroup, range.local)});
    case Primitive::work_dim:
      return read({true, offsetof(CheckGroup, range.dimensions)});
    case Primitive::local_size:
      return read({true, offsetof(CheckGroup, size)});
    case Primitive::num_groups:
      return read({true, offsetof(CheckGroup, groups)});
    case Primitive::program_variables:
      return read({true, offsetof(CheckGroup, program_variables)});
    case Primitive::printf_buffer:
      return read({true, offsetof(CheckGroup, printf_buffer)});
    case Primitive::barrier:
      return meet(SiteKind::barrier);
    case Primitive::sub_group_barrier:
      return meet(SiteKind::sub_group_barrier);
    case Primitive::sub_group_ballot:
      return meet(SiteKind::ballot);
    case Primitive::sub_group_shuffle:
      return meet(SiteKind::shuffle);
    case Primitive::max_sub_group_size:
      return builder.getInt32(sub_group_size_);
    case Primitive::is_local:
      return item_.call_hook(builder, offsetof(CheckHooks, is_local), builder.getInt32Ty(),
                             operand(0));
    case Primitive::is_private:
      return item_.call_hook(builder, offsetof(CheckHooks, is_private), builder.getInt32Ty(),
                             operand(0));
    case Primitive::textures_ready:
    case Primitive::read_texture:
    case Primitive::claim:
      break;
    }
    throw CompileError("internal error: no way to check " + symbol_of(primitive).str());
  }

private:
  Value* address(IRBuilder<>& builder, Field field) const {
    return field.in_group ? item_.in_group(builder, field.offset)
                          : item_.in_item(builder, field.offset);
  }

  void show_ids(IRBuilder<>& builder) const {
    for (const auto& [variable, field] : shown_ids_)
      builder.CreateMemCpy(variable, Align(8), address(builder, field), Align(8), sizeof(Size3));
  }

  ItemFunction& item_;
  unsigned sub_group_size_;
  SmallVector<std::pair<GlobalVariable*, Field>, 3> shown_ids_;
};

} // namespace

void expand_primitives(ItemFunction& item, unsigned sub_group_size) {
  Expander expander(item, sub_group_size);
  if (item.debugged() && item.function().getSubprogram())
    expander.declare_ids();
  for (Instruction* instruction : item.body()) {
    const std::optional<Primitive> primitive = primitive_of(*instruction);
    if (!primitive)
      continue;
    auto* const call = cast<CallInst>(instruction);
    Value* const result = expander.expand(*call, *primitive);
    if (!call->use_empty())
      call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

} // namespace weft::compiler::check

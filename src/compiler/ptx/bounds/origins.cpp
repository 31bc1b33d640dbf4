#include "compiler/ptx/bounds/origins.hpp"

#include "compiler/common/debug_info.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Operator.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

using Kind = BoundedObject::Kind;

bool keeps_origin(const Value* pointer) {
  return isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(pointer);
}

MemorySpace space_of(const Value* pointer) {
  switch (pointer->getType()->getPointerAddressSpace()) {
  case private_space:
    return MemorySpace::private_memory;
  case constant_space:
    return MemorySpace::constant;
  case local_space:
    return MemorySpace::local;
  default:
    return MemorySpace::global;
  }
}

} // namespace

Instruction* stand_in(Function& function, Type* type) {
  return new FreezeInst(PoisonValue::get(type), "",
                        function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
}

SmallVector<Value*> roots_of(Value* pointer) {
  SmallVector<Value*> roots;
  SmallSetVector<Value*, 16> reached;
  reached.insert(pointer);
  for (size_t index = 0; index < reached.size(); ++index) {
    Value* const value = reached[index];
    if (keeps_origin(value))
      reached.insert(cast<User>(value)->getOperand(0));
    else if (auto* phi = dyn_cast<PHINode>(value))
      reached.insert_range(phi->incoming_values());
    else if (auto* select = dyn_cast<SelectInst>(value))
      reached.insert_range(drop_begin(select->operand_values()));
    else
      roots.push_back(value);
  }
  return roots;
}

bool Origins::trace(Value* pointer, Align alignment) {
  const SmallVector<Value*> roots = roots_of(pointer);
  if (!all_of(roots, [&](Value* root) { return known_.contains(root) || describe(root); }))
    return false;
  for (Value* root : roots)
    if (auto* variable = dyn_cast<AllocaInst>(root))
      variable->setAlignment(std::max(variable->getAlign(), alignment));
    else if (auto* global = dyn_cast<GlobalVariable>(root))
      global->setAlignment(
          std::max(global->getPointerAlignment(global->getDataLayout()), alignment));
  return true;
}

std::optional<BoundedObject> Origins::describe(Value* root) const {
  const DataLayout& layout = kernel_.module->getDataLayout();
  const MemorySpace space = space_of(root);
  if (isa<ConstantPointerNull, UndefValue>(root))
    return BoundedObject{Kind::variable, space, "null"};
  if (auto* variable = dyn_cast<AllocaInst>(root))
    if (const std::optional<TypeSize> size = variable->getAllocationSize(layout))
      return BoundedObject{Kind::variable, space, source_name(*variable), *size};
  if (const auto* global = dyn_cast<GlobalVariable>(root))
    return BoundedObject{Kind::variable, space, source_name(*global),
                         layout.getTypeAllocSize(global->getValueType())};
  if (primitive_of(*root) == Primitive::program_variables)
    return BoundedObject{Kind::program_variables, space, "the program's variables"};
  if (const auto* parameter = dyn_cast<Argument>(root)) {
    const ArgumentInfo& argument = kernel_.info.arguments[parameter->getArgNo()];
    return BoundedObject{parameter->hasByValAttr() ? Kind::variable : Kind::argument, space,
                         argument.name, argument.size, parameter->getArgNo()};
  }
  return describe_held(root);
}

std::optional<BoundedObject> Origins::describe_held(Value* root) const {
  auto* const load =
      dyn_cast<LoadInst>(isa<IntToPtrInst>(root) ? cast<User>(root)->getOperand(0) : root);
  const DataLayout& layout = kernel_.module->getDataLayout();
  if (!load || layout.getTypeStoreSize(load->getType()) != sizeof(uint64_t) ||
      space_of(root) == MemorySpace::local || space_of(root) == MemorySpace::private_memory)
    return std::nullopt;
  APInt offset(64, 0);
  const auto* const holder = dyn_cast<Argument>(
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!holder || !holder->hasByValAttr())
    return std::nullopt;
  const ArgumentInfo& argument = kernel_.info.arguments[holder->getArgNo()];
  if (offset.uge(argument.size) || argument.size - offset.getZExtValue() < sizeof(uint64_t))
    return std::nullopt;
  return BoundedObject{.kind = Kind::held_by_argument,
                       .space = space_of(root),
                       .name = argument.name,
                       .argument = holder->getArgNo(),
                       .offset = static_cast<uint32_t>(offset.getZExtValue())};
}

Origins::Origin Origins::of(Value* pointer) {
  if (const auto found = known_.find(pointer); found != known_.end())
    return found->second;
  const Origin derived = derive(pointer);
  return known_[pointer] = derived;
}

Origins::Origin Origins::start(Value* root) {
  const BoundedObject object = describe(root).value_or(BoundedObject());
  IRBuilder<> builder(root->getContext());
  Origin origin{builder.getInt64(objects_.size()), builder.getInt64(0),
                builder.getInt64(object.size)};
  if (object.kind == Kind::variable) {
    objects_.push_back(object);
    return origin;
  }
  // The same pointer may be loaded many times.
  const uint32_t argument = object.kind == Kind::program_variables ? UINT32_MAX : object.argument;
  const auto [measured, is_new] = measured_.try_emplace({argument, object.offset}, origin);
  if (is_new) {
    objects_.push_back(object);
    measured->second.offset =
        measures_.emplace_back(stand_in(*kernel_.function, builder.getInt64Ty()));
    measured->second.size =
        measures_.emplace_back(stand_in(*kernel_.function, builder.getInt64Ty()));
  }
  return measured->second;
}

Origins::Origin Origins::derive(Value* pointer) {
  const DataLayout& layout = kernel_.module->getDataLayout();
  IRBuilder<> builder(pointer->getContext());
  if (auto* instruction = dyn_cast<Instruction>(pointer))
    builder.SetInsertPoint(instruction);
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    const auto make = [&] {
      return builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
    };
    PHINode *const object = make(), *const offset = make(), *const size = make();
    known_[phi] = {object, offset, size};
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      const Origin incoming = of(value);
      object->addIncoming(incoming.object, block);
      offset->addIncoming(incoming.offset, block);
      size->addIncoming(incoming.size, block);
    }
    return {object, offset, size};
  }
  if (auto* select = dyn_cast<SelectInst>(pointer)) {
    const Origin yes = of(select->getTrueValue()), no = of(select->getFalseValue());
    const auto choose = [&](Value* Origin::* part) {
      return builder.CreateSelect(select->getCondition(), yes.*part, no.*part);
    };
    return {choose(&Origin::object), choose(&Origin::offset), choose(&Origin::size)};
  }
  if (!keeps_origin(pointer))
    return start(pointer);
  Origin origin = of(cast<User>(pointer)->getOperand(0));
  if (isa<GEPOperator>(pointer)) {
    // The step of a bad pointer breaks the promises of its flags.
    origin.offset =
        builder.CreateAdd(origin.offset, emitGEPOffset(&builder, layout, cast<User>(pointer),
                                                       /*NoAssumptions=*/true));
  }
  return origin;
}

} // namespace weft::compiler::ptx

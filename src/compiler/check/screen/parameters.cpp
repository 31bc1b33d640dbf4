#include "compiler/check/screen/parameters.hpp"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::check {

using namespace llvm;

Parameters add_parameters(LoweredKernel& kernel, const Survey& survey, bool has_local_records) {
  Function& old = *kernel.function;
  IRBuilder<> builder(old.getContext());
  Parameters made{.slots = std::vector<Parameters::Slot>(survey.objects.size())};
  SmallVector<Type*> types(old.getFunctionType()->params());
  std::vector<Value**> homes;
  uint64_t start = round_up(kernel.info.argument_block_size, 8);
  const auto add = [&](Value*& home, size_t offset, Type* type) {
    const bool is_local = type == builder.getPtrTy(local_space);
    kernel.info.arguments.push_back(
        {.kind = is_local ? ArgumentInfo::Kind::local : ArgumentInfo::Kind::value,
         .offset = static_cast<uint32_t>(start + offset),
         .size = static_cast<uint32_t>(old.getDataLayout().getTypeStoreSize(type))});
    types.push_back(type);
    homes.push_back(&home);
  };
  add(made.zero, offsetof(ScreenHeader, zero), builder.getInt64Ty());
  if (has_local_records)
    add(made.local_records, offsetof(ScreenHeader, local_records), builder.getPtrTy(local_space));
  add(made.local_words, offsetof(ScreenHeader, local_words), builder.getInt32Ty());
  add(made.epochs, offsetof(ScreenHeader, epochs), builder.getInt32Ty());
  start += sizeof(ScreenHeader);
  for (auto [slot, object] : zip_equal(made.slots, survey.objects)) {
    if (object.source == ScreenedObject::Source::fixed)
      slot.size = builder.getInt64(object.size);
    else
      add(slot.size, offsetof(ScreenSlot, size), builder.getInt64Ty());
    if (object.space == MemorySpace::global)
      add(slot.records, offsetof(ScreenSlot, records), builder.getPtrTy(global_space));
    else if (object.space == MemorySpace::local && has_local_records)
      add(slot.records, offsetof(ScreenSlot, records), builder.getPtrTy(local_space));
    start += sizeof(ScreenSlot);
  }
  kernel.info.argument_block_size = start;

  Function* const longer = Function::Create(FunctionType::get(builder.getVoidTy(), types, false),
                                            old.getLinkage(), "", old.getParent());
  longer->copyAttributesFrom(&old);
  longer->takeName(&old);
  longer->setSubprogram(old.getSubprogram());
  longer->splice(longer->begin(), &old);
  for (auto [parameter, copy] : zip(old.args(), longer->args()))
    parameter.replaceAllUsesWith(&copy);
  for (auto [home, parameter] : zip_equal(homes, drop_begin(longer->args(), old.arg_size())))
    *home = &parameter;
  old.eraseFromParent();
  kernel.function = longer;
  return made;
}

} // namespace weft::compiler::check

#include "compiler/common/alias_scopes.hpp"

#include "compiler/common/lowered_kernel.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <map>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Of the parameters that are passed in memory, only an image descriptor is an array.
bool is_image(const Value* value) {
  const auto* parameter = dyn_cast<Argument>(value);
  return parameter && parameter->hasByValAttr() && parameter->getParamByValType()->isArrayTy();
}

SmallVector<const Value*, 2> pointers_of(const Instruction& access) {
  if (const Value* pointer = getLoadStorePointerOperand(&access))
    return {pointer};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(access))
    return {access.getOperand(0)};
  if (isa<MemTransferInst>(access))
    return {access.getOperand(0), access.getOperand(1)};
  return {};
}

class Scopes {
public:
  Scopes(Function& kernel, bool distinct_buffers, ArrayRef<const Argument*> restricted)
      : context_(kernel.getContext()) {
    MDBuilder builder(context_);
    MDNode* domain = builder.createAnonymousAliasScopeDomain(kernel.getName());
    const auto add = [&](const Value& root, bool exclusive) {
      roots_[&root] = {builder.createAnonymousAliasScope(domain, root.getName()), exclusive};
    };
    for (const Argument& parameter : kernel.args())
      if (parameter.getType()->isPointerTy() && (!parameter.hasByValAttr() || is_image(&parameter)))
        add(parameter, distinct_buffers || is_contained(restricted, &parameter) ||
                           parameter.getType()->getPointerAddressSpace() == local_space);
    for (const GlobalVariable& variable : kernel.getParent()->globals())
      if (variable.getAddressSpace() == local_space)
        add(variable, true);
  }

  void annotate(Instruction& access) {
    std::vector<const Value*> roots;
    for (const Value* pointer : pointers_of(access))
      if (!find_roots(pointer, roots))
        return;
    if (roots.empty())
      return;
    auto [entry, fresh] = lists_.try_emplace(roots);
    if (fresh)
      entry->second = lists_for(roots);
    access.setMetadata(LLVMContext::MD_alias_scope, entry->second.first);
    access.setMetadata(LLVMContext::MD_noalias, entry->second.second);
  }

private:
  struct Root {
    MDNode* scope;
    bool exclusive;
  };

  /// False if the pointer may come from somewhere else.
  bool find_roots(const Value* pointer, std::vector<const Value*>& roots) const {
    constexpr unsigned max_steps = 32;
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, max_steps);
    for (const Value* object : objects) {
      if (const auto* load = dyn_cast<LoadInst>(object)) {
        object = getUnderlyingObject(load->getPointerOperand());
        if (!is_image(object))
          return false;
      } else if (is_image(object)) {
        return false;
      }
      if (!roots_.contains(object))
        return false;
      roots.push_back(object);
    }
    return true;
  }

  /// The scopes that an access of `roots` is in, and those that it is not in.
  std::pair<MDNode*, MDNode*> lists_for(ArrayRef<const Value*> roots) const {
    const bool exclusive =
        all_of(roots, [&](const Value* root) { return roots_.lookup(root).exclusive; });
    SmallVector<Metadata*> inside;
    SmallVector<Metadata*> outside;
    for (const auto& [value, root] : roots_) {
      if (is_contained(roots, value))
        inside.push_back(root.scope);
      else if (exclusive || root.exclusive)
        outside.push_back(root.scope);
    }
    return {MDNode::get(context_, inside),
            outside.empty() ? nullptr : MDNode::get(context_, outside)};
  }

  LLVMContext& context_;
  MapVector<const Value*, Root> roots_;
  std::map<std::vector<const Value*>, std::pair<MDNode*, MDNode*>> lists_;
};

} // namespace

void add_alias_scopes(Function& kernel, bool distinct_buffers,
                      ArrayRef<const Argument*> restricted) {
  Scopes scopes(kernel, distinct_buffers, restricted);
  for (Instruction& instruction : instructions(kernel))
    scopes.annotate(instruction);
}

} // namespace weft::compiler

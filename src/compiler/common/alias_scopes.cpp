#include "compiler/common/alias_scopes.hpp"

#include "compiler/common/claims.hpp"
#include "compiler/common/lowered_kernel.hpp"
#include "compiler/common/pointer_origins.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <map>

namespace weft::compiler {

using namespace llvm;

namespace {

SmallVector<const Value*, 2> pointers_of(const Instruction& access) {
  if (const Value* pointer = getLoadStorePointerOperand(&access))
    return {pointer};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(access))
    return {access.getOperand(0)};
  if (isa<MemTransferInst>(access))
    return {access.getOperand(0), access.getOperand(1)};
  return {};
}

/// Asserts what the scopes rest on, against the bounds that the runtime gives each argument.
class Verifier {
public:
  explicit Verifier(Function& kernel) : builder_(&*kernel.front().getFirstNonPHIOrDbgOrAlloca()) {
    Value* const table =
        call_primitive(builder_, Primitive::printf_buffer, builder_.getPtrTy(global_space));
    for (const Argument& parameter : kernel.args()) {
      if (!parameter.getType()->isPointerTy() || parameter.hasByValAttr() ||
          parameter.getType()->getPointerAddressSpace() == local_space)
        continue;
      const auto bound = [&](uint64_t word) {
        LoadInst* const load = builder_.CreateLoad(
            parameter.getType(),
            builder_.CreatePtrAdd(table,
                                  builder_.getInt64(argument_bounds_offset(parameter.getArgNo()) +
                                                    word * sizeof(uint64_t))));
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel.getContext(), {}));
        return load;
      };
      bounds_[&parameter] = {bound(0), bound(1)};
    }
    start_ = &*builder_.GetInsertPoint();
  }

  void claim_inside(Instruction& access, const Value* root) {
    Value* const pointer = getLoadStorePointerOperand(&access);
    const auto bounds = bounds_.find(root);
    if (bounds == bounds_.end())
      return;
    if (access.mayWriteToMemory())
      written_.insert(root);
    if (!pointer || pointer->getType() != root->getType())
      return;
    builder_.SetInsertPoint(&access);
    claim(builder_, Claim::own_object,
          builder_.CreateAnd(builder_.CreateICmpUGE(pointer, bounds->second.begin),
                             builder_.CreateICmpULT(pointer, bounds->second.end)));
  }

  void claim_distinct() {
    builder_.SetInsertPoint(start_);
    const auto precedes = [&](const Bounds& first, const Bounds& second) {
      return builder_.CreateICmpULE(builder_.CreatePtrToInt(first.end, builder_.getInt64Ty()),
                                    builder_.CreatePtrToInt(second.begin, builder_.getInt64Ty()));
    };
    Value* apart = builder_.getTrue();
    for (const auto& [root, own] : bounds_)
      for (const auto& [other_root, other] : bounds_)
        if (root != other_root && written_.contains(root) && !other_root->use_empty())
          apart = builder_.CreateAnd(builder_.CreateOr(precedes(own, other), precedes(other, own)),
                                     apart);
    claim(builder_, Claim::distinct_buffers, apart);
  }

private:
  struct Bounds {
    Value* begin;
    Value* end;
  };

  IRBuilder<> builder_;
  Instruction* start_ = nullptr;
  MapVector<const Value*, Bounds> bounds_;
  SmallPtrSet<const Value*, 4> written_;
};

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

  /// Returns the objects that the access may touch; none if they are not known.
  std::vector<const Value*> annotate(Instruction& access) {
    std::vector<const Value*> roots;
    for (const Value* pointer : pointers_of(access))
      if (!find_roots(pointer, roots))
        return {};
    if (roots.empty())
      return {};
    auto [entry, fresh] = lists_.try_emplace(roots);
    if (fresh)
      entry->second = lists_for(roots);
    access.setMetadata(LLVMContext::MD_alias_scope, entry->second.first);
    access.setMetadata(LLVMContext::MD_noalias, entry->second.second);
    return roots;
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

bool may_alias(const Instruction& first, const Instruction& second) {
  const AAMDNodes one = first.getAAMetadata(), other = second.getAAMetadata();
  return ScopedNoAliasAAResult::mayAliasInScopes(one.Scope, other.NoAlias) &&
         ScopedNoAliasAAResult::mayAliasInScopes(other.Scope, one.NoAlias);
}

void add_alias_scopes(Function& kernel, bool distinct_buffers,
                      ArrayRef<const Argument*> restricted) {
  Scopes scopes(kernel, distinct_buffers, restricted);
  std::optional<Verifier> verifier;
  if (makes_claims(kernel))
    verifier.emplace(kernel);
  for (Instruction& instruction : instructions(kernel))
    if (const auto roots = scopes.annotate(instruction); verifier && roots.size() == 1)
      verifier->claim_inside(instruction, roots.front());
  if (verifier && distinct_buffers)
    verifier->claim_distinct();
}

} // namespace weft::compiler

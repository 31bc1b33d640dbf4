#include "compiler/cpu/plan/wide_helpers.hpp"

#include "compiler/common/call_graph.hpp"
#include "compiler/common/structure.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// Further calls make do with a version that knows less.
constexpr size_t most_exact_versions = 3;

LaneStride stride_of(const Shape& shape) {
  if (!shape.is_exact())
    return std::nullopt;
  const int64_t stride = shape.offsets.size() > 1 ? shape.offsets[1] : 0;
  for (auto [lane, offset] : enumerate(shape.offsets))
    if (!isInt<32>(stride) || offset != stride * static_cast<int64_t>(lane))
      return std::nullopt;
  return stride;
}

/// If it `is_masked`, it does nothing unless a last parameter is true.
Function* copy_helper(Function& helper, bool is_masked) {
  LLVMContext& context = helper.getContext();
  SmallVector<Type*> types(helper.getFunctionType()->params());
  if (is_masked)
    types.push_back(Type::getInt1Ty(context));
  Function* const copy = Function::Create(FunctionType::get(helper.getReturnType(), types, false),
                                          Function::InternalLinkage, "version", helper.getParent());
  ValueToValueMapTy values;
  for (auto [original, own] : zip(helper.args(), copy->args()))
    values[&original] = &own;
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(copy, &helper, values, CloneFunctionChangeType::LocalChangesOnly, returns);
  if (is_masked)
    run_only_if(*copy, [&](IRBuilder<>&) { return copy->getArg(helper.arg_size()); });
  return copy;
}

} // namespace

WideHelpers::Signature WideHelpers::signature_of(const CallInst& call, const Shapes& shapes) {
  Signature signature{.is_masked = mask_of(*call.getParent()) != nullptr};
  for (const Value* argument : drop_begin(call.args(), item_parameters))
    signature.strides.push_back(stride_of(shapes[argument]));
  return signature;
}

WideHelpers::Signature WideHelpers::common(Signature first, const Signature& second) {
  first.is_masked |= second.is_masked;
  for (auto [stride, other] : zip_equal(first.strides, second.strides))
    if (stride != other)
      stride = std::nullopt;
  return first;
}

WideHelpers::Version& WideHelpers::version_for(const CallInst& call, const Shapes& shapes,
                                               unsigned width) {
  Function& helper = *helper_of(call);
  std::deque<Version>& versions = versions_[{&helper, width}];
  Signature wanted = signature_of(call, shapes);
  const bool is_full = versions.size() >= most_exact_versions;
  for (Version& version : versions)
    if (version.signature == wanted)
      return version;
  for (Version& version : versions)
    if (is_full && common(wanted, version.signature) == version.signature)
      return version;
  // Each of these knows less than the one before, so they are few too.
  for (const Version& version : versions)
    if (is_full)
      wanted = common(wanted, version.signature);
  return versions.emplace_back(prepare(helper, wanted, width));
}

WideHelpers::Version WideHelpers::prepare(Function& helper, const Signature& signature,
                                          unsigned width) {
  Function* const copy = copy_helper(helper, signature.is_masked);
  for (auto [stride, own] : zip(signature.strides, own_parameters(*copy)))
    set_lane_stride(own, stride);
  split_vectors(*copy);
  narrow_indices(*copy, sizes_);
  group_accesses(*copy, {.width = width});
  structurise(*copy);
  return {.signature = signature,
          .linearised = copy,
          .costs = linearise_and_estimate(*copy, width, widening_.profile,
                                          [&](const CallInst& call, const Shapes& shapes) {
                                            return costs(call, shapes, width);
                                          })};
}

bool WideHelpers::is_worthwhile(const Costs& costs, unsigned width) const {
  return width > 1 && (forced_ || costs.vector < width * costs.scalar);
}

Costs WideHelpers::costs(const CallInst& call, const Shapes& shapes, unsigned width) {
  const Costs& costs = version_for(call, shapes, width).costs;
  return is_worthwhile(costs, width)
             ? costs
             : Costs{.scalar = costs.scalar, .vector = width * costs.scalar};
}

Function* WideHelpers::widened(const CallInst& call, const Shapes& shapes, unsigned width) {
  Version& version = version_for(call, shapes, width);
  if (!version.wide && is_worthwhile(version.costs, width)) {
    WidenOptions options = widening_;
    options.layout = {.width = width};
    version.wide = widen(*version.linearised, options);
    version.wide->setName("wide." + helper_of(call)->getName());
    version.wide->setLinkage(Function::InternalLinkage);
  }
  return version.wide;
}

} // namespace weft::compiler::cpu

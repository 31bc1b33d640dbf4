#include "compiler/frontend/sub_group_demands.hpp"

#include "compiler/common/compile_error.hpp"

#include <fmt/format.h>
#include <llvm/IR/Constants.h>

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr const char* size_metadata = "intel_reqd_sub_group_size";
constexpr uint64_t largest_size = 32;

/// The product of the metadata's numbers; none if the kernel lacks it.
std::optional<uint64_t> demand(const Function& kernel, StringRef name) {
  const MDNode* node = kernel.getMetadata(name);
  if (!node)
    return std::nullopt;
  uint64_t product = 1;
  for (const MDOperand& operand : node->operands())
    product = SaturatingMultiply(product, mdconst::extract<ConstantInt>(operand)->getZExtValue());
  return product;
}

[[noreturn]] void refuse(const Function& kernel, const std::string& wish) {
  throw CompileError(fmt::format("error: kernel '{}' requires {}", kernel.getName().str(), wish));
}

} // namespace

uint32_t required_sub_groups(const Function& kernel) {
  return demand(kernel, sub_group_count_metadata).value_or(0);
}

void settle_sub_group_size(Function& kernel, const Target& target) {
  const std::optional<uint64_t> required = demand(kernel, size_metadata);
  if (required && (!isPowerOf2_64(*required) || *required > largest_size))
    refuse(kernel,
           fmt::format("a sub-group size of {}; the sizes are 1, 2, 4, 8, 16 and 32", *required));
  const uint64_t count = required_sub_groups(kernel);
  if (count == 0)
    return;

  const std::optional<uint64_t> items = demand(kernel, "reqd_work_group_size");
  const auto fits = [&](uint64_t size) {
    return items ? divideCeil(*items, size) == count : count * size <= max_work_group_size;
  };
  uint64_t size = required.value_or(items ? largest_size : target.sub_group_size);
  while (!required && size > 1 && !fits(size))
    size /= 2;
  if (!fits(size))
    refuse(kernel, fmt::format("{} sub-groups{}, which no work-group of {} work-items has", count,
                               required ? fmt::format(" of {}", size) : "",
                               items ? std::to_string(*items)
                                     : fmt::format("at most {}", max_work_group_size)));
  LLVMContext& context = kernel.getContext();
  kernel.setMetadata(size_metadata, MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(
                                                             Type::getInt32Ty(context), size))));
}

} // namespace weft::compiler

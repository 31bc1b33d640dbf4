#include "compiler/cpu/widen/prefetcher.hpp"

#include "compiler/common/lowered_kernel.hpp"
#include "compiler/cpu/ir/item.hpp"

namespace weft::compiler::cpu {

using namespace llvm;

Prefetcher::Prefetcher(Function& region, IRBuilderBase& builder, int64_t distance)
    : builder_(builder), distance_(distance) {
  cycles_.compute(region);
}

void Prefetcher::follow(const Instruction& access, Value* first, int64_t bytes) {
  constexpr int64_t line = cache_line_bytes, nearby = 256;
  // A loop usually reuses its data, and has no load to spare.
  if (distance_ == 0 || getLoadStoreAddressSpace(&access) != global_space || bytes > 8 * line ||
      cycles_.getCycle(access.getParent()))
    return;
  APInt offset(64, nearby / 2);
  const Value* const base =
      first->stripAndAccumulateConstantOffsets(access.getDataLayout(), offset, true);
  if (!streams_.insert({base, divideFloorSigned(offset.getSExtValue(), nearby)}).second)
    return;
  for (int64_t ahead = distance_; ahead < distance_ + bytes; ahead += line)
    builder_.CreateIntrinsic(Intrinsic::prefetch, first->getType(),
                             {builder_.CreatePtrAdd(first, builder_.getInt64(ahead)),
                              builder_.getInt32(0), builder_.getInt32(3), builder_.getInt32(1)});
}

} // namespace weft::compiler::cpu

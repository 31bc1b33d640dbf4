#include "compiler/cpu/analysis/streams.hpp"

#include "compiler/cpu/ir/item.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

struct Traffic {
  uint64_t written = 0;
  uint64_t read = 0; ///< At addresses that are seen to follow the ids
  bool is_only_written = true;
};

bool follows_id(const Value* value, const Argument* id, unsigned depth = 8) {
  return value == id || (depth > 0 && isa<BinaryOperator, CastInst, GetElementPtrInst>(value) &&
                         any_of(cast<User>(value)->operand_values(), [&](const Value* operand) {
                           return follows_id(operand, id, depth - 1);
                         }));
}

} // namespace

Streams find_streams(Function& item) {
  const auto size_of = [&](Instruction& access) -> uint64_t {
    return item.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  };
  DenseMap<uint64_t, Traffic> buffers;
  DenseSet<const Value*> targets; // The arms of a branch often store to one place.
  for (Instruction& instruction : instructions(item)) {
    for (const Use& use : instruction.operands()) {
      const std::optional<uint64_t> buffer =
          use->getType()->isPointerTy() ? buffer_of(use) : std::nullopt;
      if (!buffer || isa<GetElementPtrInst, ICmpInst>(instruction))
        continue;
      Traffic& traffic = buffers[*buffer];
      if (isa<StoreInst>(instruction) && use.getOperandNo() == 1)
        traffic.written += targets.insert(use).second ? size_of(instruction) : 0;
      else
        traffic.is_only_written = false;
      if (isa<LoadInst>(instruction) && follows_id(use, parameter(item, Parameter::x)))
        traffic.read += size_of(instruction);
    }
  }
  Streams streams;
  uint64_t written = 0;
  for (const auto& [buffer, traffic] : buffers)
    if (traffic.is_only_written) {
      streams.outputs.insert(buffer);
      written += traffic.written;
    }
  // A stencil reads each element many times, so no input counts for more than the output.
  streams.bytes = written;
  for (const auto& [buffer, traffic] : buffers)
    streams.bytes += std::min(traffic.read, written);
  return streams;
}

} // namespace weft::compiler::cpu

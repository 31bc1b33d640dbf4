#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/ir/ir_tools.hpp"
#include "compiler/cpu/prepare/vector_passes.hpp"

#include <llvm/IR/InstIterator.h>

namespace weft::compiler::cpu {
namespace {

using namespace llvm;

/// A cast between a vector and a scalar, or between components of different sizes, as shifts.
Value* expand_cast(IRBuilder<>& builder, Value* source, Type* type) {
  const auto count_of = [](Type* of) {
    return of->isVectorTy() ? cast<FixedVectorType>(of)->getNumElements() : 1;
  };
  const unsigned from_bits = source->getType()->getScalarSizeInBits();
  const unsigned to_bits = type->getScalarSizeInBits();
  Type* const wide = builder.getIntNTy(std::max(from_bits, to_bits));
  Value* result = PoisonValue::get(type);
  for (unsigned to = 0; to < count_of(type); ++to) {
    Value* bits = builder.getIntN(to_bits, 0);
    for (unsigned from = to * to_bits / from_bits; from * from_bits < (to + 1) * to_bits; ++from) {
      Value* piece =
          source->getType()->isVectorTy() ? builder.CreateExtractElement(source, from) : source;
      piece = builder.CreateZExt(builder.CreateBitCast(piece, builder.getIntNTy(from_bits)), wide);
      const int shift = static_cast<int>(from * from_bits) - static_cast<int>(to * to_bits);
      piece = shift >= 0 ? builder.CreateShl(piece, shift) : builder.CreateLShr(piece, -shift);
      bits = builder.CreateOr(builder.CreateTrunc(piece, bits->getType()), bits);
    }
    bits = builder.CreateBitCast(bits, type->getScalarType());
    result = type->isVectorTy() ? builder.CreateInsertElement(result, bits, to) : bits;
  }
  return result;
}

} // namespace

void split_vectors(Function& region) {
  bool has_vectors = false;
  for (Instruction& instruction : make_early_inc_range(instructions(region))) {
    const auto is_vector = [](const Value* value) { return value->getType()->isVectorTy(); };
    if (!is_vector(&instruction) && none_of(instruction.operand_values(), is_vector))
      continue;
    has_vectors = true;
    if (isa<BitCastInst>(instruction)) {
      IRBuilder<> builder(&instruction);
      instruction.replaceAllUsesWith(
          expand_cast(builder, instruction.getOperand(0), instruction.getType()));
      instruction.eraseFromParent();
    }
  }
  if (has_vectors)
    run_function_passes(
        region,
        "expand-reductions,scalarizer<load-store>,early-cse,instcombine<no-verify-fixpoint>,adce");
}

} // namespace weft::compiler::cpu

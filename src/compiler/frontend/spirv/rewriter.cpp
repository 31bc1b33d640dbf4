#include "compiler/frontend/spirv/rewriter.hpp"

#include <utility>

namespace weft::compiler::spirv {

void Rewriter::run() {
  for (Instruction& instruction : std::exchange(module_.code, {}))
    take(instruction);
}

void Rewriter::emit(Instruction instruction) {
  constexpr size_t max_instructions = size_t{16} << 20;
  if (module_.code.size() > max_instructions)
    malformed("its composites are too large to copy");
  module_.define(module_.code.emplace_back(std::move(instruction)));
}

Id Rewriter::compute(Op op, Id type, Words arguments) {
  const Id result = module_.fresh_id();
  arguments.insert(arguments.begin(), {type, result});
  emit({op, std::move(arguments)});
  return result;
}

Id Rewriter::convert(Id value, Id type, Op conversion) {
  const bool fits = module_.bits_of(module_.type_of(value)) == module_.bits_of(type);
  return fits ? value : compute(conversion, type, {value});
}

void Rewriter::finish(Id type, Id result, Id value) {
  emit({Op::OpCopyObject, {type, result, convert(value, type)}});
}

} // namespace weft::compiler::spirv

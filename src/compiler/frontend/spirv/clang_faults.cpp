#include "compiler/frontend/spirv/clang_faults.hpp"

#include "compiler/frontend/spirv/rewriter.hpp"

#include <set>

namespace weft::compiler::spirv {
namespace {

class Mender final : public Rewriter {
public:
  explicit Mender(Module& module) : Rewriter(module) {
    for (const Instruction& instruction : module.declarations)
      if (instruction.decorates_with(spv::Decoration::SaturatedConversion))
        saturated_.insert(instruction.operands[0]);
  }

private:
  void take(Instruction& instruction) override {
    auto& [op, operands] = instruction;
    switch (op) {
    case Op::OpAny:
    case Op::OpAll:
      if (is_of(operands.at(2), Op::OpTypeInt))
        test_sign_bits(instruction);
      break;
    case Op::OpUConvert:
    case Op::OpSConvert:
    case Op::OpFConvert:
      if (module_.type_of(operands.at(2)) == operands[0] && !saturated_.contains(operands[1]))
        op = Op::OpCopyObject;
      break;
    case Op::OpBitwiseAnd: // In place of a narrowing and a widening
      operands.at(2) = convert(operands.at(2), operands[0]);
      break;
    case Op::OpGroupAsyncCopy:
      operands.at(6) = convert(operands.at(6), module_.integer_type(64)); // The stride
      break;
    case Op::OpAtomicCompareExchange:
    case Op::OpAtomicCompareExchangeWeak:
      if (is_of(operands.at(6), Op::OpTypeFloat))
        exchange_bits(instruction);
      break;
    case Op::OpIEqual:
      if (is_of(operands.at(2), Op::OpTypeFloat))
        operands = {operands[0], operands[1], bits_of(operands[2]), bits_of(operands.at(3))};
      break;
    default:
      break;
    }
    emit(std::move(instruction));
  }

  bool is_of(Id value, Op element) const {
    return module_.declaration_of(module_.element_of(module_.type_of(value))).op == element;
  }

  Id bits_of(Id number) {
    const Id type = module_.type_of(number);
    return compute(Op::OpBitcast,
                   module_.integer_type(module_.bits_of(type), module_.components_of(type)),
                   {number});
  }

  void test_sign_bits(Instruction& instruction) {
    auto& [op, operands] = instruction;
    const Id type = module_.type_of(operands[2]);
    const uint32_t count = module_.components_of(type);
    operands[2] = compute(Op::OpSLessThan, module_.vector_type(operands[0], count),
                          {operands[2], module_.null_constant(type)});
    if (count == 1)
      op = Op::OpCopyObject;
  }

  void exchange_bits(Instruction& instruction) {
    const auto& [op, operands] = instruction;
    const Id desired = bits_of(operands[6]), expected = bits_of(operands.at(7));
    const Id type = module_.type_of(desired);
    const uint32_t storage = module_.declaration_of(module_.type_of(operands[2])).operands.at(1);
    const Id pointer = compute(Op::OpBitcast, module_.pointer_type(storage, type), {operands[2]});
    const Id seen =
        compute(op, type, {pointer, operands[3], operands[4], operands[5], desired, expected});
    instruction = {Op::OpBitcast, {operands[0], operands[1], seen}};
  }

  std::set<Id> saturated_;
};

} // namespace

void mend_clang_faults(Module& module) {
  Mender(module).run();
}

} // namespace weft::compiler::spirv

#include "compiler/frontend/spirv/constants.hpp"

#include <cstring>
#include <utility>

namespace weft::compiler::spirv {
namespace {

void set_default(Instruction& constant, Bytes value) {
  if (constant.op == Op::OpSpecConstant) {
    value.resize((constant.operands.size() - 2) * sizeof(uint32_t));
    std::memcpy(constant.operands.data() + 2, value.data(), value.size());
  } else {
    constant.op = value.find_first_not_of('\0') == Bytes::npos ? Op::OpSpecConstantFalse
                                                               : Op::OpSpecConstantTrue;
  }
}

/// Appends what an expression needs. It may repeat a type, which the reader does not mind.
class Expressions {
public:
  Expressions(Module& module, Id type) : module_(module), type_(type) {}

  /// The operands of the OpSpecConstantOp that gives -x, from the operation on.
  Words negation(Id x) {
    const uint32_t bits = module_.bits_of(type_);
    const Id element = module_.element_of(type_);
    const Id minus_zero = add(Op::OpConstant, element,
                              bits == 64 ? Words{0, 1U << 31} : Words{1U << (bits - 1) % 32});
    const uint32_t count = components();
    return {code(Op::OpFSub),
            count == 1 ? minus_zero : add(Op::OpConstantComposite, type_, Words(count, minus_zero)),
            x};
  }

  /// Likewise for the remainder that has the sign of y.
  Words modulus(Id x, Id y) {
    Id truth = module_.fresh_id();
    module_.declarations.push_back({Op::OpTypeBool, {truth}});
    if (const Id scalar = truth; components() != 1) {
      truth = module_.fresh_id();
      module_.declarations.push_back({Op::OpTypeVector, {truth, scalar, components()}});
    }
    const Id zero = add(Op::OpConstantNull, type_, {});
    const Id rest = fold(Op::OpFRem, type_, x, y);
    const Id signs_differ =
        fold(Op::OpLogicalNotEqual, truth, fold(Op::OpFOrdLessThan, truth, rest, zero),
             fold(Op::OpFOrdLessThan, truth, y, zero));
    return {
        code(Op::OpSelect),
        fold(Op::OpLogicalAnd, truth, signs_differ, fold(Op::OpFOrdNotEqual, truth, rest, zero)),
        fold(Op::OpFAdd, type_, rest, y), rest};
  }

private:
  static uint32_t code(Op op) { return static_cast<uint32_t>(op); }

  uint32_t components() const { return std::min(module_.components_of(type_), 16U); }

  Id add(Op op, Id type, Words arguments) {
    const Id result = module_.fresh_id();
    arguments.insert(arguments.begin(), {type, result});
    module_.declarations.push_back({op, std::move(arguments)});
    return result;
  }

  Id fold(Op op, Id type, Id first, Id second) {
    return add(Op::OpSpecConstantOp, type, {code(op), first, second});
  }

  Module& module_;
  Id type_;
};

} // namespace

void specialise(Module& module, const std::map<uint32_t, Bytes>& values) {
  std::map<Id, Bytes> defaults;
  for (Instruction& instruction : module.declarations) {
    const auto& [op, operands] = instruction;
    if (instruction.decorates_with(spv::Decoration::SpecId) && values.contains(operands.at(2)))
      defaults[operands[0]] = values.at(operands[2]);
    if (op >= Op::OpSpecConstantTrue && op <= Op::OpSpecConstant && defaults.contains(operands[1]))
      set_default(instruction, defaults[operands[1]]);
  }
}

void simplify_constant_expressions(Module& module) {
  for (Instruction& instruction : std::exchange(module.declarations, {})) {
    Words& operands = instruction.operands;
    const Op op = instruction.op == Op::OpSpecConstantOp ? static_cast<Op>(operands.at(2)) : Op{};
    if (op == Op::OpFNegate || op == Op::OpFMod) {
      Expressions expressions(module, operands[0]);
      const Words replacement = op == Op::OpFNegate
                                    ? expressions.negation(operands.at(3))
                                    : expressions.modulus(operands.at(3), operands.at(4));
      operands.resize(2);
      operands.insert(operands.end(), replacement.begin(), replacement.end());
    }
    module.declarations.push_back(std::move(instruction));
  }
}

} // namespace weft::compiler::spirv

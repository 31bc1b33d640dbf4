#include "compiler/frontend/spirv/simplify.hpp"

#include "compiler/frontend/spirv/rewriter.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace weft::compiler::spirv {
namespace {

constexpr size_t max_members = UINT16_MAX - 3; ///< Of one OpCompositeConstruct
constexpr unsigned max_type_depth = 255;

class Simplifier final : public Rewriter {
public:
  using Rewriter::Rewriter;

private:
  void take(Instruction& instruction) override {
    Words& operands = instruction.operands;
    switch (instruction.op) {
    case Op::OpCopyLogical:
      return copy_logical(operands[0], operands[1], operands.at(2), 0);
    case Op::OpCompositeConstruct:
      return construct(instruction);
    case Op::OpCompositeExtract:
      return extract(instruction);
    case Op::OpCompositeInsert:
      return insert(instruction);
    case Op::OpPtrDiff:
      return subtract_pointers(operands[0], operands[1], operands.at(2), operands.at(3));
    case Op::OpSizeOf:
      return finish(operands[0], operands[1], pointee_size(module_.type_of(operands.at(2))));
    case Op::OpIAddCarry:
    case Op::OpISubBorrow:
      return carry(instruction);
    case Op::OpUMulExtended:
    case Op::OpSMulExtended:
      return multiply_extended(instruction);
    case Op::OpBitCount:
      return finish(operands[0], operands[1],
                    compute(Op::OpBitCount, module_.type_of(operands.at(2)), {operands[2]}));
    case Op::OpDot:
      return dot(instruction);
    case Op::OpSDot:
    case Op::OpUDot:
    case Op::OpSUDot:
    case Op::OpSDotAccSat:
    case Op::OpUDotAccSat:
    case Op::OpSUDotAccSat:
      return integer_dot(instruction);
    default:
      convert_counts(instruction);
      return emit(std::move(instruction));
    }
  }

  Id call(OpenCLLIB::Entrypoints function, Id first, Id second) {
    return compute(Op::OpExtInst, module_.type_of(first),
                   {module_.opencl_instructions(), function, first, second});
  }

  Id component(Id vector, uint32_t index) {
    return compute(Op::OpCompositeExtract, module_.element_of(module_.type_of(vector)),
                   {vector, index});
  }

  /// SPIR-V lets counts and lane numbers have any width; LLVM and OpenCL C fix it.
  void convert_counts(Instruction& instruction) {
    Words& operands = instruction.operands;
    const auto to_uint = [&](size_t first) {
      for (size_t index = first; index < operands.size(); ++index)
        operands[index] = convert(operands[index], module_.integer_type(32));
    };
    switch (instruction.op) {
    case Op::OpShiftLeftLogical:
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      operands.at(3) = convert(operands.at(3), operands[0]);
      return;
    case Op::OpBitFieldSExtract:
    case Op::OpBitFieldUExtract:
      return to_uint(3);
    case Op::OpBitFieldInsert:
    case Op::OpGroupNonUniformBroadcast:
    case Op::OpGroupNonUniformBallotBitExtract:
    case Op::OpGroupNonUniformShuffle:
    case Op::OpGroupNonUniformShuffleXor:
    case Op::OpGroupNonUniformShuffleUp:
    case Op::OpGroupNonUniformShuffleDown:
    case Op::OpGroupNonUniformRotateKHR:
      return to_uint(4);
    case Op::OpGroupBroadcast:
      if (module_.declaration_of(operands.at(2)).operands.back() ==
          static_cast<uint32_t>(spv::Scope::Subgroup))
        return to_uint(4);
      operands.at(4) =
          convert(operands.at(4),
                  module_.integer_type(64, module_.components_of(module_.type_of(operands.at(4)))));
      return;
    default:
      return;
    }
  }

  Id member_type(Id type, uint32_t index) const {
    const auto& [op, operands] = module_.declaration_of(type);
    return operands.at(op == Op::OpTypeStruct ? size_t{1} + index : 1);
  }

  /// The type of what holds the last index of a path into a composite.
  Id parent_type(Id composite, std::span<const uint32_t> path) const {
    Id type = module_.type_of(composite);
    for (const uint32_t index : path.first(path.size() - 1))
      type = member_type(type, index);
    return type;
  }

  bool is_vector(Id type) const { return module_.declaration_of(type).op == Op::OpTypeVector; }

  void construct(const Instruction& instruction) {
    const Words& operands = instruction.operands;
    if (!is_vector(operands[0]))
      return emit(instruction);
    Instruction flat{instruction.op, {operands[0], operands[1]}};
    for (const Id part : std::span(operands).subspan(2)) {
      const uint32_t count = module_.components_of(module_.type_of(part));
      if (flat.operands.size() + count > max_members)
        malformed("a vector has too many components");
      for (uint32_t index = 0; index < count; ++index)
        flat.operands.push_back(count == 1 ? part : component(part, index));
    }
    emit(flat);
  }

  /// The vector in which a path of several indices ends, or zero if it ends elsewhere.
  Id inner_vector(Id composite, std::span<const uint32_t> path) {
    if (path.size() < 2 || !is_vector(parent_type(composite, path)))
      return 0;
    Words arguments{composite};
    arguments.insert(arguments.end(), path.begin(), path.end() - 1);
    return compute(Op::OpCompositeExtract, parent_type(composite, path), arguments);
  }

  void extract(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    const Id composite = operands.at(2);
    const Id vector = inner_vector(composite, std::span(operands).subspan(3));
    emit(vector == 0 ? instruction
                     : Instruction{op, {operands[0], operands[1], vector, operands.back()}});
  }

  void insert(Instruction& instruction) {
    auto& [op, operands] = instruction;
    const Id composite = operands.at(3);
    if (const Id vector = inner_vector(composite, std::span(operands).subspan(4))) {
      operands[2] = compute(op, module_.type_of(vector), {operands[2], vector, operands.back()});
      operands.pop_back();
    }
    emit(instruction);
  }

  /// Member by member, since one of the types may be packed.
  void copy_logical(Id type, Id result, Id source, unsigned depth) {
    const auto& [op, operands] = module_.declaration_of(type);
    if (depth > max_type_depth || (op != Op::OpTypeStruct && op != Op::OpTypeArray))
      malformed("the types of an OpCopyLogical do not match");
    const size_t count = op == Op::OpTypeStruct
                             ? operands.size() - 1
                             : module_.declaration_of(operands.at(2)).operands.at(2);
    if (count > max_members)
      malformed("an OpCopyLogical is too large");
    Instruction copy{Op::OpCompositeConstruct, {type, result}};
    for (uint32_t index = 0; index < count; ++index) {
      const Id from = member_type(module_.type_of(source), index), to = member_type(type, index);
      const Id member = compute(Op::OpCompositeExtract, from, {source, index});
      copy.operands.push_back(to == from ? member : module_.fresh_id());
      if (to != from)
        copy_logical(to, copy.operands.back(), member, depth + 1);
    }
    emit(copy);
  }

  Id address(Id pointer) {
    return compute(Op::OpConvertPtrToU, module_.integer_type(64), {pointer});
  }

  Id pointee_size(Id pointer_type) {
    return address(compute(Op::OpPtrAccessChain, pointer_type,
                           {module_.null_constant(pointer_type), module_.integer_constant(64, 1)}));
  }

  void subtract_pointers(Id type, Id result, Id first, Id second) {
    const Id wide = module_.integer_type(64);
    const Id bytes = compute(Op::OpISub, wide, {address(first), address(second)});
    finish(type, result, compute(Op::OpSDiv, wide, {bytes, pointee_size(module_.type_of(first))}));
  }

  /// The reader gives the pair a type of its own, so it is taken apart and made again.
  void carry(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    const Id half = module_.type_of(operands.at(2));
    const Id pair = compute(op, operands[0], {operands[2], operands.at(3)});
    emit({Op::OpCompositeConstruct,
          {operands[0], operands[1], compute(Op::OpCompositeExtract, half, {pair, 0}),
           compute(Op::OpCompositeExtract, half, {pair, 1})}});
  }

  void multiply_extended(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    const Id first = operands.at(2), second = operands.at(3);
    emit({Op::OpCompositeConstruct,
          {operands[0], operands[1], compute(Op::OpIMul, module_.type_of(first), {first, second}),
           call(op == Op::OpSMulExtended ? OpenCLLIB::SMul_hi : OpenCLLIB::UMul_hi, first,
                second)}});
  }

  /// OpenCL C's function ends at four components.
  void dot(const Instruction& instruction) {
    const Words& operands = instruction.operands;
    const Id type = module_.type_of(operands.at(2));
    const uint32_t count = module_.components_of(type);
    if (count != 8 && count != 16)
      return emit(instruction);
    const Id products = compute(Op::OpFMul, type, {operands[2], operands.at(3)});
    Id sum = component(products, 0);
    for (uint32_t index = 1; index < count; ++index)
      sum = compute(Op::OpFAdd, operands[0], {sum, component(products, index)});
    finish(operands[0], operands[1], sum);
  }

  /// From the packed product in 32 bits, which holds every product of four bytes exactly.
  void integer_dot(const Instruction& instruction) {
    const auto& [op, operands] = instruction;
    const Id word = module_.integer_type(32);
    const auto packed = [&](Id value) {
      const Id type = module_.type_of(value);
      if (module_.components_of(type) * module_.bits_of(type) != 32)
        malformed("an integer dot product needs vectors of four bytes");
      return is_vector(type) ? compute(Op::OpBitcast, word, {value}) : value;
    };
    const bool is_unsigned = op == Op::OpUDot || op == Op::OpUDotAccSat;
    const Op plain = is_unsigned                                  ? Op::OpUDot
                     : op == Op::OpSDot || op == Op::OpSDotAccSat ? Op::OpSDot
                                                                  : Op::OpSUDot;
    constexpr uint32_t four_bytes = 0; // The only PackedVectorFormat
    Id value = compute(plain, word, {packed(operands.at(2)), packed(operands.at(3)), four_bytes});
    value = convert(value, operands[0], is_unsigned ? Op::OpUConvert : Op::OpSConvert);
    if (op != plain)
      value = call(is_unsigned ? OpenCLLIB::UAdd_sat : OpenCLLIB::SAdd_sat, value, operands.at(4));
    finish(operands[0], operands[1], value);
  }
};

} // namespace

void simplify_instructions(Module& module) {
  Simplifier(module).run();
}

} // namespace weft::compiler::spirv

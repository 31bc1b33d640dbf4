// A SPIR-V module as a list of instructions that can be rewritten.
#pragma once

#include "support/bytes.hpp"

#include <spirv/unified1/spirv.hpp11>

#include <map>
#include <span>
#include <unordered_map>
#include <vector>

namespace weft::compiler::spirv {

using spv::Op;
using Id = uint32_t;
using Words = std::vector<uint32_t>;

struct Instruction {
  Op op;
  Words operands; ///< With the result's type and id first, if it has them

  /// The literal string that starts at that operand.
  std::string text(size_t first) const;
  bool decorates_with(spv::Decoration decoration) const {
    return op == Op::OpDecorate && operands.at(1) == static_cast<uint32_t>(decoration);
  }
};

/// Throws CompileError.
[[noreturn]] void malformed(const std::string& fault);

/// Its functions throw std::out_of_range if an operand or a definition is missing.
class Module {
public:
  /// Throws CompileError unless the bytes are a header and whole instructions.
  explicit Module(const Bytes& bytes);

  Bytes bytes() const;

  /// All that comes before the first function, and the rest.
  std::vector<Instruction> declarations, code;

  Id fresh_id();
  /// Records what a new instruction defines.
  void define(const Instruction& instruction);
  const Instruction& declaration_of(Id id) const { return declared_.at(id); }
  bool is_declared(Id id) const { return declared_.contains(id); }
  Id type_of(Id value) const { return types_.at(value); }

  /// Of a scalar or a vector.
  Id element_of(Id type) const;
  uint32_t components_of(Id type) const;
  uint32_t bits_of(Id type) const { return declaration_of(element_of(type)).operands.at(1); }

  /// These add a declaration unless there is one.
  Id integer_type(uint32_t bits, uint32_t components = 1);
  Id vector_type(Id element, uint32_t components); ///< `element` itself for one component
  Id pointer_type(uint32_t storage, Id to) { return declare(Op::OpTypePointer, {storage, to}); }
  Id integer_constant(uint32_t bits, uint32_t value);
  Id null_constant(Id type) { return declare(Op::OpConstantNull, {type}); }
  Id opencl_instructions();

private:
  /// `operands` lack the result's id.
  Id declare(Op op, const Words& operands);

  Words header_;
  std::unordered_map<Id, Instruction> declared_;
  std::unordered_map<Id, Id> types_;
  std::map<std::pair<Op, Words>, Id> shared_;
  Id opencl_instructions_ = 0;
};

} // namespace weft::compiler::spirv

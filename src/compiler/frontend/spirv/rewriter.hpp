#pragma once

#include "compiler/frontend/spirv/module.hpp"

namespace weft::compiler::spirv {

/// The base of a pass that replaces each instruction of the functions by any number of others.
class Rewriter {
public:
  explicit Rewriter(Module& module) : module_(module) {}
  Rewriter(const Rewriter&) = delete;
  virtual ~Rewriter() = default;

  void run();

protected:
  /// Emits the instruction, or what replaces it.
  virtual void take(Instruction& instruction) = 0;

  void emit(Instruction instruction);
  /// Emits an instruction with a new result, and returns that.
  Id compute(Op op, Id type, Words arguments);
  /// The value in the width of `type`, which it may have already.
  Id convert(Id value, Id type, Op conversion = Op::OpUConvert);
  /// Makes `value`, in the width of `type`, the result.
  void finish(Id type, Id result, Id value);

  Module& module_;
};

} // namespace weft::compiler::spirv

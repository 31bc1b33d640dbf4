#include "compiler/common/expand/expand.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

Intrinsic::ID floating_intrinsic(StringRef name) {
  return StringSwitch<Intrinsic::ID>(name)
      .Case("ceil", Intrinsic::ceil)
      .Case("copysign", Intrinsic::copysign)
      .Case("fabs", Intrinsic::fabs)
      .Case("floor", Intrinsic::floor)
      .Case("fma", Intrinsic::fma)
      .Case("fmax", Intrinsic::maxnum)
      .Case("fmin", Intrinsic::minnum)
      .Case("mad", Intrinsic::fmuladd)
      .Case("rint", Intrinsic::roundeven)
      .Case("round", Intrinsic::round)
      .Case("sqrt", Intrinsic::sqrt)
      .Case("trunc", Intrinsic::trunc)
      .Default(Intrinsic::not_intrinsic);
}

Intrinsic::ID integer_intrinsic(StringRef name, bool is_signed) {
  return StringSwitch<Intrinsic::ID>(name)
      .Case("add_sat", is_signed ? Intrinsic::sadd_sat : Intrinsic::uadd_sat)
      .Case("bit_reverse", Intrinsic::bitreverse)
      .Case("clz", Intrinsic::ctlz)
      .Case("ctz", Intrinsic::cttz)
      .Case("max", is_signed ? Intrinsic::smax : Intrinsic::umax)
      .Case("min", is_signed ? Intrinsic::smin : Intrinsic::umin)
      .Case("popcount", Intrinsic::ctpop)
      .Case("rotate", Intrinsic::fshl)
      .Case("sub_sat", is_signed ? Intrinsic::ssub_sat : Intrinsic::usub_sat)
      .Default(Intrinsic::not_intrinsic);
}

} // namespace

Value* expand_intrinsic(const BuiltinCall& builtin) {
  const Signature& signature = builtin.signature;
  Type* type = builtin.call.getType();
  if (signature.parameters.empty() || builtin.argument(0)->getType() != type)
    return nullptr;
  const Intrinsic::ID id =
      type->isFPOrFPVectorTy()
          ? floating_intrinsic(signature.name)
          : integer_intrinsic(signature.name, signature.parameters[0].is_signed());
  if (id == Intrinsic::not_intrinsic)
    return nullptr;

  IRBuilderBase& builder = builtin.builder;
  SmallVector<Value*> arguments;
  for (Value* argument : builtin.call.args())
    arguments.push_back(
        type->isVectorTy() && !argument->getType()->isVectorTy()
            ? builder.CreateVectorSplat(cast<VectorType>(type)->getElementCount(), argument)
            : argument);
  if (id == Intrinsic::fshl)
    arguments.insert(arguments.begin(), builtin.argument(0));
  if (id == Intrinsic::ctlz || id == Intrinsic::cttz)
    arguments.push_back(builder.getFalse());
  if (id == Intrinsic::sqrt && type->getScalarType()->isFloatTy())
    builder.setDefaultFPMathTag(MDBuilder(type->getContext()).createFPMath(3));
  return builder.CreateIntrinsic(id, {type}, arguments);
}

Value* expand_relaxed(const BuiltinCall& builtin) {
  if (!builtin.call.getType()->isFloatTy() || !builtin.call.hasApproxFunc() ||
      !is_contained({"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "powr", "sin"},
                    builtin.signature.name))
    return nullptr;
  return builtin.call_builtin({"native_" + builtin.signature.name, builtin.signature.parameters},
                              builtin.call.getType(), SmallVector<Value*>(builtin.call.args()));
}

} // namespace weft::compiler

#include "compiler/common/expand/expand.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// What follows "vload" or "vstore" in a name.
struct Form {
  bool aligned = false;
  bool half = false;
  unsigned width = 1;
  StringRef rounding;
};

std::optional<Form> parse_form(StringRef text) {
  Form form;
  form.aligned = text.consume_front("a");
  form.half = text.consume_front("_half");
  if (!text.empty() && isDigit(text.front()) && text.consumeInteger(10, form.width))
    return std::nullopt;
  form.rounding = text;
  if (!is_contained({"", "_rte", "_rtz", "_rtp", "_rtn"}, text))
    return std::nullopt;
  return form;
}

/// The address and the alignment of an access of type `stored`.
std::pair<Value*, Align> locate(IRBuilderBase& builder, const Form& form, Type* stored,
                                Value* offset, Value* base) {
  const unsigned stride = form.aligned && form.width == 3 ? 4 : form.width;
  const unsigned element_size = stored->getScalarSizeInBits() / 8;
  return {builder.CreateInBoundsGEP(ArrayType::get(stored->getScalarType(), stride), base, offset),
          Align(form.aligned ? stride * element_size : element_size)};
}

Value* expand_load(const BuiltinCall& builtin, const Form& form) {
  IRBuilderBase& builder = builtin.builder;
  Type* type = builtin.call.getType();
  Type* stored = form.half ? type->getWithNewType(builder.getHalfTy()) : type;
  const auto [address, alignment] =
      locate(builder, form, stored, builtin.argument(0), builtin.argument(1));
  Value* value = builder.CreateAlignedLoad(stored, address, alignment);
  return form.half ? builder.CreateFPExt(value, type) : value;
}

Value* expand_store(const BuiltinCall& builtin, const Form& form) {
  IRBuilderBase& builder = builtin.builder;
  Value* value = builtin.argument(0);
  if (form.half) {
    const std::string width = form.width == 1 ? "" : std::to_string(form.width);
    value = builtin.call_builtin(
        {"convert_half" + width + form.rounding.str(), {builtin.signature.parameters[0]}},
        value->getType()->getWithNewType(builder.getHalfTy()), value);
  }
  const auto [address, alignment] =
      locate(builder, form, value->getType(), builtin.argument(1), builtin.argument(2));
  return builder.CreateAlignedStore(value, address, alignment);
}

} // namespace

Value* expand_vector_memory(const BuiltinCall& builtin) {
  StringRef name = builtin.signature.name;
  const bool load = name.consume_front("vload");
  if (!load && !name.consume_front("vstore"))
    return nullptr;
  const std::optional<Form> form = parse_form(name);
  const std::vector<ParameterType>& parameters = builtin.signature.parameters;
  if (!form || parameters.size() != (load ? 2 : 3) || !parameters.back().is_pointer)
    return nullptr;
  return load ? expand_load(builtin, *form) : expand_store(builtin, *form);
}

} // namespace weft::compiler

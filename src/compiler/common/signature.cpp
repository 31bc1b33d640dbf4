#include "compiler/common/signature.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weft::compiler {

using namespace llvm;

namespace {

std::optional<StringRef> take_identifier(StringRef& text) {
  size_t length = 0;
  if (text.consumeInteger(10, length) || length > text.size())
    return std::nullopt;
  const StringRef identifier = text.take_front(length);
  text = text.drop_front(length);
  return identifier;
}

class TypeParser {
public:
  explicit TypeParser(StringRef text) : text_(text) {}

  bool done() const { return text_.empty(); }

  std::optional<ParameterType> parameter() {
    if (!text_.consume_front("P"))
      return value();
    unsigned space = 0;
    if (text_.consume_front("U3AS")) {
      if (text_.empty() || !isDigit(text_.front()))
        return std::nullopt;
      space = text_.front() - '0';
      text_ = text_.drop_front();
    }
    text_.consume_front("V");
    text_.consume_front("K");
    const bool atomic = text_.consume_front("U7_Atomic");
    std::optional<ParameterType> type = value();
    if (!type)
      return std::nullopt;
    if (atomic)
      remember(*type);
    // The private address space is not written, but Clang counts it as a qualifier.
    type->space = space;
    remember(*type);
    type->is_pointer = true;
    return remember(*type);
  }

private:
  std::optional<ParameterType> value() {
    if (text_.consume_front("S")) {
      size_t index = 0;
      if (!text_.consumeInteger(10, index))
        ++index;
      if (!text_.consume_front("_") || index >= substitutions_.size())
        return std::nullopt;
      return substitutions_[index];
    }
    if (text_.consume_front("Dv")) {
      unsigned width = 0;
      if (text_.consumeInteger(10, width) || !text_.consume_front("_"))
        return std::nullopt;
      std::optional<ParameterType> type = scalar();
      if (!type)
        return std::nullopt;
      type->width = width;
      return remember(*type);
    }
    if (!text_.empty() && isDigit(text_.front())) {
      const std::optional<StringRef> name = take_identifier(text_);
      if (!name)
        return std::nullopt;
      return remember({.element = std::to_string(name->size()) + name->str()});
    }
    return scalar();
  }

  std::optional<ParameterType> scalar() {
    for (const char* code : {"Dh", "v", "b", "a", "c", "h", "s", "t", "i", "j", "l", "m", "f", "d"})
      if (text_.consume_front(code))
        return ParameterType{.element = code};
    return std::nullopt;
  }

  ParameterType remember(const ParameterType& type) { return substitutions_.emplace_back(type); }

  StringRef text_;
  std::vector<ParameterType> substitutions_;
};

} // namespace

std::optional<Signature> parse_signature(StringRef symbol) {
  if (!symbol.consume_front("_Z"))
    return std::nullopt;
  const std::optional<StringRef> name = take_identifier(symbol);
  if (!name)
    return std::nullopt;
  Signature signature{.name = name->str()};
  if (symbol == "v")
    return signature;
  for (TypeParser parser(symbol); !parser.done();) {
    const std::optional<ParameterType> type = parser.parameter();
    if (!type)
      return std::nullopt;
    signature.parameters.push_back(*type);
  }
  return signature;
}

StringRef base_name(StringRef symbol) {
  StringRef rest = symbol;
  return rest.consume_front("_Z") ? take_identifier(rest).value_or(symbol) : symbol;
}

std::string mangle(const Signature& signature) {
  std::string symbol = "_Z" + std::to_string(signature.name.size()) + signature.name;
  for (const ParameterType& type : signature.parameters) {
    if (type.is_pointer)
      symbol += type.space == 0 ? "P" : "PU3AS" + std::to_string(type.space);
    if (type.width != 1)
      symbol += "Dv" + std::to_string(type.width) + "_";
    symbol += type.element;
  }
  return signature.parameters.empty() ? symbol + "v" : symbol;
}

} // namespace weft::compiler

// The mangled names of OpenCL C's built-in functions.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace weft::compiler {

/// Without const, volatile and _Atomic.
struct ParameterType {
  std::string element; ///< As mangled: "f", "Dh", "12memory_order"
  unsigned width = 1;
  bool is_pointer = false;
  unsigned space = 0;

  bool is_signed() const {
    return element.size() == 1 && llvm::StringRef("acsil").contains(element);
  }
};

struct Signature {
  std::string name;
  std::vector<ParameterType> parameters;
};

/// None unless `symbol` is a free function with the kinds of parameter that built-ins have.
std::optional<Signature> parse_signature(llvm::StringRef symbol);

/// The function's name in the source, or the whole symbol if it is not mangled.
llvm::StringRef base_name(llvm::StringRef symbol);

/// For signatures in which no vector, pointer or named type occurs twice.
std::string mangle(const Signature& signature);

} // namespace weft::compiler

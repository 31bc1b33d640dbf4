#pragma once

namespace llvm {
class Module;
}

namespace weft::compiler {

/// A pass that weft-opt can run alone, for its tests.
struct NamedPass {
  const char* name;
  void (*run)(llvm::Module&);
};

} // namespace weft::compiler

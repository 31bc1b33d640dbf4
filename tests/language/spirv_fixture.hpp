#pragma once

#include "fixture.hpp"

namespace weft::test {

using Words = std::vector<uint32_t>;

/// The parts of a module in SPIR-V's assembly language. Its kernel %k, named "k", loads the uint %x
/// from its argument %out, runs `body`, and stores the uint %r there. See spirv_fixture.cpp for the
/// types and constants that are always declared.
struct Assembly {
  std::string body;
  std::string declarations = {};
  std::string annotations = {}; ///< Further entry points, modes, names and decorations
  std::string functions = {};
  std::string interface = {}; ///< The global variables that the kernel uses
  /// Further capabilities and extensions. The validator is too old for some, and is then left out.
  std::string preamble = {};
};

class Spirv : public Fixture {
protected:
  void SetUp() override;

  /// Throws unless Khronos's validator accepts the module.
  static Words assemble(const Assembly& parts);
  /// With Clang's own SPIR-V back end.
  static Words compile(const std::string& source, const char* level, bool debug = false);

  Program load(const Words& words);
  Kernel kernel_of(cl_program program, const char* name = "k");
  /// What one work-item stores if %x is 3.
  uint32_t result_of(cl_program program, const char* name = "k");
  uint32_t result_of(const Assembly& parts) { return result_of(load(assemble(parts))); }
};

} // namespace weft::test

#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// The build options that still matter after the front end. A module records them.
struct CodeOptions {
  unsigned no_optimise = 0;
  unsigned no_vectorise = 0;
  unsigned always_vectorise = 0;
  unsigned debug = 0;
  unsigned reproducible = 0;
  unsigned flush_denormals = 0;
  unsigned exact_divide_sqrt = 0;
  unsigned max_registers = 0;
  unsigned verify_facts = 0;
  unsigned keep_calls = 0;
  unsigned other_lanes = 0;
  unsigned from_spirv = 0; ///< No option: some of the module came as SPIR-V
};

/// Adds to the options that the module has already. Linking modules unites their options.
void record_options(llvm::Module& module, const CodeOptions& options);

CodeOptions recorded_options(const llvm::Module& module);

} // namespace weft::compiler

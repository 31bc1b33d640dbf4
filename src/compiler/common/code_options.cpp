#include "compiler/common/code_options.hpp"

#include <llvm/IR/Constants.h>

namespace weft::compiler {

using namespace llvm;

namespace {

// Program binaries hold these names.
constexpr std::pair<const char*, unsigned CodeOptions::*> flags[] = {
    {"weft.no-optimise", &CodeOptions::no_optimise},
    {"weft.no-vectorise", &CodeOptions::no_vectorise},
    {"weft.always-vectorise", &CodeOptions::always_vectorise},
    {"weft.debug", &CodeOptions::debug},
    {"weft.reproducible", &CodeOptions::reproducible},
    {"weft.flush-denormals", &CodeOptions::flush_denormals},
    {"weft.exact-divide-sqrt", &CodeOptions::exact_divide_sqrt},
    {"weft.max-registers", &CodeOptions::max_registers},
    {"weft.verify-facts", &CodeOptions::verify_facts},
    {"weft.keep-calls", &CodeOptions::keep_calls},
    {"weft.other-lanes", &CodeOptions::other_lanes},
    {"weft.from-spirv", &CodeOptions::from_spirv},
};

} // namespace

void record_options(Module& module, const CodeOptions& options) {
  for (const auto& [name, member] : flags)
    if (options.*member != 0)
      module.setModuleFlag(Module::Max, name, options.*member);
}

CodeOptions recorded_options(const Module& module) {
  CodeOptions options;
  for (const auto& [name, member] : flags)
    if (auto* value = mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag(name)))
      options.*member = value->getZExtValue();
  return options;
}

} // namespace weft::compiler

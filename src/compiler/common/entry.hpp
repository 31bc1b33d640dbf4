#pragma once

#include "artifact/program_info.hpp"
#include "artifact/variant.hpp"

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// The attribute of an image parameter whose format the variant knows.
constexpr const char* known_format_attribute = "weft-format";

/// Moves the code of `body` into a function that is named after the kernel and has the parameters
/// of a LoweredKernel, none of which it writes to. Known integers and samplers become constants.
llvm::Function& make_entry(llvm::Function& body, const KernelInfo& info, const Variant& variant);

} // namespace weft::compiler

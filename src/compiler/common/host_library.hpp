// An executable that calls object files or libraries holds them as one shared object. All calls go
// through that object's one entry, whose address the runtime puts into a program-scope variable.
#pragma once

#include <llvm/IR/InstrTypes.h>

namespace weft::compiler {

// Program binaries hold these names.
constexpr const char* host_library_metadata = "weft.host-library";
constexpr const char* host_entry_variable = "__weft_host_entry";
constexpr const char* host_call_attribute = "weft.host-call";
/// Of a declaration that takes or returns an image, a sampler or an event.
constexpr const char* handle_attribute = "weft.passes-handle";

inline bool is_host_call(const llvm::CallBase& call) {
  return call.hasFnAttr(host_call_attribute);
}

} // namespace weft::compiler

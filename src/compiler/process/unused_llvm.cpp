// Stands in for the parts of LLVM that its static libraries name and Weft never uses.
#include <llvm/Plugins/PassPlugin.h>

/// The linker gives it the names of the functions that start other targets.
extern "C" void weft_skip_target() {} // NOLINT(misc-use-internal-linkage)

/// Clang asks for Polly's passes, which Debian ships apart.
// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}

// All that the compiler knows about the architecture of the CPU device. A compiler is linked with
// one architecture's file, and with that back end of LLVM alone.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace weft::compiler {

struct InlineAssembly {
  const char* text;
  const char* constraints; ///< As LLVM spells them
};

struct Architecture {
  const char* name; ///< For messages
  const char* triple;
  const char* linker_emulation;
  const char* dynamic_linker;
  /// LLVM's name of one that all code gets, besides those of the processor.
  const char* feature;
  /// C passes a struct in vector registers, whatever its size, if it has up to this many members,
  /// and they are all the same kind of floating-point number or vector.
  unsigned most_homogeneous_members;
  /// A relaxed atomic update lets other accesses pass it.
  bool has_weak_updates;
  /// Stops the thread in a debugger, which can then continue it.
  InlineAssembly debugger_stop;
  /// Registers the back end with LLVM. It may be called again.
  void (*initialise)();
};

extern const Architecture cpu_architecture;

/// The libraries in which compiled C code expects to find functions. Before release 2.34, glibc
/// kept some in libdl and libpthread.
inline std::array<const char*, 6> system_library_names() {
  return {"libm.so.6",  "libgcc_s.so.1",   "libc.so.6",
          "libdl.so.2", "libpthread.so.0", cpu_architecture.dynamic_linker};
}

/// The paths of those that the system has. The linker names any function that is missing then.
std::vector<std::string> system_libraries();

} // namespace weft::compiler

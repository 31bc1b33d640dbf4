// Where the work that all devices share ends and a back end begins.
#pragma once

#include "artifact/code.hpp"
#include "artifact/program_info.hpp"

#include <llvm/IR/Module.h>

#include <memory>

namespace weft::compiler {

/// SPIR's address spaces, which a lowered kernel keeps.
enum AddressSpace : unsigned {
  private_space = 0,
  global_space = 1,
  constant_space = 2,
  local_space = 3,
  generic_space = 4,
};

/// One kernel, alone in a module that still has spir64's triple and data layout.
///
/// - It calls LLVM intrinsics, the functions of builtins/primitives.h and its helpers, and nothing
///   else but inline assembly and the host library.
/// - Every other function with a body is a helper: internal, `noinline`, only ever called, and not
///   recursive, with no attributes on its parameters. A helper calls only intrinsics, helpers,
///   inline assembly and pure primitives, names no local variable, and has no alias scopes. Code
///   for the checker and the debugger has no helpers.
/// - Its parameters follow KernelInfo::arguments: pointers for buffers and local arguments, a
///   byval pointer for a struct and for an image's descriptor, i32 for a sampler. None is noalias.
///   The variant's known arguments are already folded in.
/// - Globals are constants or local variables. Program-scope variables lie behind their primitive.
/// - Promotable allocas are gone, and nothing else has been optimised much.
/// - Contraction is decided: there is llvm.fma, but no llvm.fmuladd and no `contract` flag.
///   No flag is left that lets a constant change a result (see licences.hpp).
/// - No integer division can trap, unless the code is for the checker or the debugger.
/// - A null pointer is 0 in every address space.
/// - Atomics are LLVM's instructions, with the scope "workgroup", "device" or the system's.
/// - Accesses carry alias scopes: for each local variable or argument, and for each buffer if the
///   variant says that they are distinct.
/// - It has source lines if the request asks for listings or it makes claims, and all debug
/// information if `debug` or if the target is checked.
struct LoweredKernel {
  std::unique_ptr<llvm::Module> module;
  llvm::Function* function = nullptr;
  KernelInfo info;
  std::vector<std::string> strings; ///< For printf
  /// Every global or constant object that it can reach has at most small_id_limit bytes.
  bool small_global_objects = false;
  bool optimise = true;          ///< False for -cl-opt-disable
  bool vectorise = true;         ///< False for -cl-weft-no-vectorise
  bool always_vectorise = false; ///< -cl-weft-always-vectorise
  bool debug = false;            ///< -g
  bool reproducible = false;     ///< -cl-weft-reproducible
  unsigned max_registers = 0;    ///< -cl-nv-maxrregcount; 0 for no limit
};

/// Throws CompileError.
LoweredKernel lower_kernel(llvm::LLVMContext& context, const CodeRequest& request);

} // namespace weft::compiler

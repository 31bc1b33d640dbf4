#include "compiler/check/as_written.hpp"

#include "compiler/check/mark_indices.hpp"
#include "compiler/check/narrow_vectors.hpp"
#include "compiler/check/pin_variables.hpp"
#include "compiler/common/code_options.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/primitives.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/InstIterator.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

/// A fence beside a barrier can order what the barrier's flags leave out.
void credit_fences(Function& kernel) {
  if (none_of(instructions(kernel), IsaPred<FenceInst>))
    return;
  for (Instruction& instruction : instructions(kernel))
    if (const std::optional<Primitive> primitive = primitive_of(instruction);
        primitive == Primitive::barrier || primitive == Primitive::sub_group_barrier)
      instruction.setOperand(0,
                             ConstantInt::get(instruction.getOperand(0)->getType(), every_fence));
}

} // namespace

WrittenKernel lower_as_written(LLVMContext& context, CodeRequest request, Tracking tracking) {
  Expected<std::unique_ptr<Module>> module =
      parseBitcodeFile(MemoryBufferRef(request.module, request.kernel), context);
  if (!module)
    throw CompileError("error: the module is damaged: " + toString(module.takeError()));
  record_options(**module, {.no_optimise = 1, .debug = 1});
  // An optimiser merges indexings, and reads variables before it knows that they are set.
  const bool may_be_optimised = recorded_options(**module).from_spirv != 0;
  for (Function& function : **module) {
    if (request.target.checked && (!may_be_optimised || function.hasOptNone())) {
      mark_indices(function);
      if (tracking != Tracking::none)
        choose_tracked_variables(function);
    }
    pin_variables(function, request.target.debugged);
  }

  Bytes pinned;
  raw_string_ostream stream(pinned);
  WriteBitcodeToFile(**module, stream);
  request.module = std::move(pinned);
  WrittenKernel kernel{lower_kernel(context, request)};
  Function& function = *kernel.function;
  unpin_variables(function);
  narrow_vectors(function);
  credit_fences(function);
  // A recursion saves and restores variables, set or not.
  if (tracking != Tracking::none && !kernel.info.recurses)
    kernel.private_reads = track_private_memory(function, tracking == Tracking::after_any_access);
  drop_lifetimes(function);
  return kernel;
}

} // namespace weft::compiler::check

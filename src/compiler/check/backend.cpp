#include "compiler/check/backend.hpp"

#include "compiler/check/instrument.hpp"
#include "compiler/check/item_function.hpp"
#include "compiler/check/narrow_vectors.hpp"
#include "compiler/check/order_meetings.hpp"
#include "compiler/check/pin_variables.hpp"
#include "compiler/check/primitives.hpp"
#include "compiler/common/code_options.hpp"
#include "compiler/common/compile_error.hpp"
#include "compiler/common/guard_division.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/emit/emit.hpp"
#include "compiler/cpu/emit/machine.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::check {

using namespace llvm;

namespace {

LoweredKernel lower_as_written(LLVMContext& context, CodeRequest request) {
  Expected<std::unique_ptr<Module>> module =
      parseBitcodeFile(MemoryBufferRef(request.module, request.kernel), context);
  if (!module)
    throw CompileError("error: the module is damaged: " + toString(module.takeError()));
  record_options(**module, {.no_optimise = 1, .debug = 1});
  for (Function& function : **module)
    pin_variables(function, request.target.debugged);

  Bytes pinned;
  raw_string_ostream stream(pinned);
  WriteBitcodeToFile(**module, stream);
  request.module = std::move(pinned);
  LoweredKernel kernel = lower_kernel(context, request);
  unpin_variables(*kernel.function);
  return kernel;
}

} // namespace

KernelCode generate(LLVMContext& context, const CodeRequest& request) {
  const Target& target = request.target;
  LoweredKernel kernel = lower_as_written(context, request);
  Module& module = *kernel.module;
  KernelCode code{.strings = std::move(kernel.strings)};

  narrow_vectors(*kernel.function);
  meet_after_each_trip(*kernel.function);
  ItemFunction item(kernel, target, code.check);
  if (target.checked)
    instrument(item);
  expand_primitives(item, kernel.info.sub_group_size);
  item.finish();
  guard_divisions(item.function());
  code.entry = item.function().getName();

  const std::unique_ptr<TargetMachine> machine = cpu::make_machine(target, !target.debugged);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  verify(module, "instrumenting");
  if (!target.debugged)
    run_passes(module, "function(sroa,early-cse,instsimplify,simplifycfg)", machine.get());
  cpu::emit_shared_object(module, *machine, request.listings, code);
  if (kernel.info.calls_host)
    code.cpu.stack_bytes += HostLibrary::stack_bytes;
  code.success = true;
  return code;
}

} // namespace weft::compiler::check

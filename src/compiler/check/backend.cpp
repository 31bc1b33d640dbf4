#include "compiler/check/backend.hpp"

#include "compiler/check/as_written.hpp"
#include "compiler/check/instrument.hpp"
#include "compiler/check/item_function.hpp"
#include "compiler/check/order_meetings.hpp"
#include "compiler/check/primitives.hpp"
#include "compiler/check/screen/backend.hpp"
#include "compiler/common/guard_division.hpp"
#include "compiler/common/pipeline.hpp"
#include "compiler/cpu/emit/emit.hpp"
#include "compiler/cpu/emit/machine.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Target/TargetMachine.h>

namespace weft::compiler::check {

using namespace llvm;

KernelCode generate(LLVMContext& context, const CodeRequest& request) {
  if (request.screen)
    return generate_screen(context, request, *request.screen);
  const Target& target = request.target;
  WrittenKernel kernel = lower_as_written(
      context, request, target.checked ? Tracking::after_any_access : Tracking::none);
  Module& module = *kernel.module;
  KernelCode code{.strings = std::move(kernel.strings)};

  meet_after_each_trip(*kernel.function);
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(*kernel.function, back_edges);
  code.check.has_loop = !back_edges.empty();
  code.has_forms = target.checked && !target.debugged;
  ItemFunction item(kernel, target, code.check);
  if (target.checked)
    instrument(item, kernel.private_reads);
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

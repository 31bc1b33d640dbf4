#include "compiler/ptx/merge/merged_forms.hpp"

#include "compiler/common/pipeline.hpp"
#include "compiler/ptx/merge/markers.hpp"
#include "compiler/ptx/merge/merge_groups.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::compiler::ptx {

using namespace llvm;

namespace {

using Shape = std::array<uint32_t, 3>;

constexpr StringLiteral tidy_up = "function(sroa,early-cse,instcombine<no-verify-fixpoint>,"
                                  "simplifycfg,loop-mssa(licm),early-cse,adce)";

// In instructions. A longer kernel has enough in flight by itself, and would run out of registers.
constexpr unsigned short_kernel = 400;
constexpr unsigned longest_kernel = 1000;

bool uses_dimension(const Function& entry, unsigned dimension) {
  return any_of(instructions(entry), [&](const Instruction& instruction) {
    return is_block_id(&instruction, dimension);
  });
}

std::optional<MergedForm> make_form(const Function& original, const Shape& shape,
                                    TargetMachine& machine) {
  MergedForm form{CloneModule(*original.getParent()), shape};
  Function& entry = *form.module->getFunction(original.getName());
  const unsigned groups = shape[0] * shape[1] * shape[2];
  for (unsigned dimension = 0, merged = 1; dimension < 3; merged *= shape[dimension++]) {
    if (shape[dimension] == 1)
      continue;
    if (!uses_dimension(entry, dimension))
      return std::nullopt;
    const std::optional<Divergence> divergence =
        merge_groups(entry, dimension, shape[dimension], merged);
    // Merging guarded code a second time would copy all of its paths.
    if (!divergence || divergence->in_loops ||
        (divergence->at_guards && shape[dimension] != groups))
      return std::nullopt;
    verify(*form.module, "merging groups");
    run_passes(*form.module, tidy_up, &machine);
  }
  return form;
}

} // namespace

std::vector<MergedForm> merged_forms(const Function& entry, TargetMachine& machine) {
  constexpr size_t most_forms = 2;
  const unsigned size = entry.getInstructionCount();
  if (size > longest_kernel || !is_mergeable(entry))
    return {};
  // A tile shares work along both its sides, so shapes of two dimensions come first.
  const std::vector<Shape> shapes =
      size <= short_kernel ? std::vector<Shape>{{2, 4, 1}, {4, 1, 1}, {1, 4, 1}, {2, 1, 1}}
                           : std::vector<Shape>{{2, 2, 1}, {4, 1, 1}, {2, 1, 1}};
  std::vector<MergedForm> forms;
  for (const Shape& shape : shapes)
    if (forms.size() < most_forms)
      if (std::optional<MergedForm> form = make_form(entry, shape, machine))
        forms.push_back(std::move(*form));
  return forms;
}

} // namespace weft::compiler::ptx

#pragma once

#include "artifact/finding.hpp"
#include "devices/check/memory.hpp"
#include "runtime/device/device.hpp"
#include "support/os/shared_object.hpp"

namespace weft::check {

class Screens;

struct LoadedKernel : Executable {
  LoadedKernel(KernelInfo kernel, const KernelCode& code)
      : info(std::move(kernel)), code(code.check), stack_bytes(code.cpu.stack_bytes),
        object(code.image), entry(reinterpret_cast<CheckEntry*>(object.symbol(code.entry))) {
    name_arguments(info);
  }

  void draw_on(const std::shared_ptr<const CodeSource>& source) override;

  KernelInfo info;
  CheckCodeInfo code;
  uint64_t stack_bytes;
  SharedObject object;
  CheckEntry* entry;
  std::shared_ptr<Screens> screens; ///< Null if all its launches run on fibers
};

/// What all threads of a launch share.
struct LaunchPlan {
  const Launch& launch;
  const LoadedKernel& kernel;
  const Memory& memory;
  unsigned device;
  unsigned threads;
  uint32_t sub_group_size;
  Size3 groups;
  uint64_t group_items; ///< In a group that is not partial

  /// See Record::item. A launch of too many work-items to number is not checked for races.
  uint32_t first_item = 0;
  uint64_t numbering = 0;
  bool finds_races = false;

  uint64_t group_count() const { return groups[0] * groups[1] * groups[2]; }

  Size3 group_id(uint64_t group) const {
    return {group % groups[0], group / groups[0] % groups[1], group / groups[0] / groups[1]};
  }

  Size3 group_size(const Size3& id) const {
    Size3 size = launch.range.local;
    for (size_t axis = 0; axis < 3; ++axis)
      size[axis] = std::min(size[axis], launch.range.global[axis] - id[axis] * size[axis]);
    return size;
  }

  Culprit culprit(const char* action, uint64_t group, uint64_t index, uint32_t line) const {
    const Size3 id = group_id(group);
    const Size3 size = group_size(id);
    Culprit result{
        .action = action,
        .local_id = {index % size[0], index / size[0] % size[1], index / size[0] / size[1]},
        .group_id = id,
        .file = kernel.code.lines[line].file,
        .line = kernel.code.lines[line].line};
    const Range& range = launch.range;
    for (size_t axis = 0; axis < 3; ++axis)
      result.global_id[axis] =
          range.offset[axis] + id[axis] * range.local[axis] + result.local_id[axis];
    return result;
  }
};

} // namespace weft::check

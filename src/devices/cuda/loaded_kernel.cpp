#include "devices/cuda/loaded_kernel.hpp"

#include "artifact/ptx_launch.hpp"
#include "devices/cuda/card_properties.hpp"

namespace weft::cuda {
namespace {

/// Merging must leave each multiprocessor this many threads, a few times what it runs at once.
constexpr uint64_t threads_to_keep_busy = 6144;

uint64_t local_argument_bytes(const Launch& launch) {
  return round_up(launch.dynamic_local_memory, max_alignment);
}

uint64_t shared_bytes(const LoadedKernel::Form& form, const Launch& launch) {
  return form.local_memory + volume(form.merge) * local_argument_bytes(launch);
}

int attribute(const LoadedKernel::Form& form, FunctionAttribute which) {
  int value = 0;
  check(driver().cuFuncGetAttribute(&value, which, form.entry.function), "describe a kernel");
  return value;
}

/// The work-groups that one multiprocessor runs at once.
uint64_t resident_groups(const LoadedKernel::Form& form, const Launch& launch) {
  int blocks = 0;
  check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, form.entry.function, volume(launch.range.local), shared_bytes(form, launch)),
        "describe a kernel");
  return blocks * volume(form.merge);
}

GridHeader make_header(const Launch& launch, const Range& range) {
  GridHeader header{.offset = range.offset,
                    .global = range.global,
                    .program_variables = launch.program_variables,
                    .printf_buffer = launch.printf_buffer,
                    .dimensions = static_cast<uint32_t>(range.dimensions),
                    .local_arguments = static_cast<uint32_t>(local_argument_bytes(launch))};
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    header.groups[dimension] = divide_up(range.global[dimension], range.local[dimension]);
    header.enqueued_local[dimension] = range.local[dimension];
  }
  return header;
}

} // namespace

LoadedKernel::LoadedKernel(const KernelInfo& kernel, const KernelCode& code,
                           const DeviceInfo& device, Releaser& releaser)
    : kernel_(kernel), entry_name_(code.entry), device_(device), releaser_(releaser),
      plain_{.entry = load(code.image), .local_memory = code.local_memory},
      candidates_(code.merged.size()) {
  for (size_t index = 0; index < candidates_.size(); ++index) {
    const MergedCode& merged = code.merged[index];
    candidates_[index].image = merged.image;
    candidates_[index].form = {.merge = {merged.groups[0], merged.groups[1], merged.groups[2]},
                               .local_memory = merged.local_memory};
  }
}

LoadedKernel::~LoadedKernel() {
  releaser_.release(plain_.entry.module);
  for (const Candidate& candidate : candidates_)
    if (candidate.form.entry.module)
      releaser_.release(candidate.form.entry.module);
}

LoadedEntry LoadedKernel::load(const Bytes& image) const {
  const LoadedEntry entry = load_entry(image, entry_name_);
  // Without this, a block gets 48 KiB at most. It fails only if inline PTX declares shared memory.
  driver().cuFuncSetAttribute(entry.function, FunctionAttribute::max_dynamic_shared_bytes,
                              device_.local_memory + shared_memory_reserve);
  return entry;
}

bool LoadedKernel::is_worth_trying(const Form& form, const Launch& launch) const {
  const Range& range = launch.range;
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    const uint64_t groups = range.global[dimension] / range.local[dimension];
    // What is left over runs unmerged, in a launch of its own.
    if (groups % form.merge[dimension] * 8 > groups || groups == 0)
      return false;
  }
  return volume(range.global) >=
             volume(form.merge) * threads_to_keep_busy * device_.compute_units &&
         shared_bytes(form, launch) <= device_.local_memory / 2;
}

bool LoadedKernel::is_better(const Form& form, const Launch& launch) const {
  const auto spilled = [](const Form& of) { return attribute(of, FunctionAttribute::local_bytes); };
  return spilled(form) <= spilled(plain_) * static_cast<int>(volume(form.merge)) &&
         resident_groups(form, launch) > resident_groups(plain_, launch);
}

const LoadedKernel::Form& LoadedKernel::choose(const Launch& launch) const {
  for (Candidate& candidate : candidates_) {
    if (!is_worth_trying(candidate.form, launch))
      continue;
    std::call_once(candidate.tried, [&] {
      candidate.form.entry = load(candidate.image);
      candidate.usable = is_better(candidate.form, launch);
    });
    if (candidate.usable)
      return candidate.form;
  }
  return plain_;
}

void LoadedKernel::enqueue(const Launch& launch, const Form& form, StreamHandle stream) const {
  Range range = launch.range;
  if (is_recut(kernel_, range.local))
    range.local = recut_local_size(range);
  GridHeader header = make_header(launch, range);

  // The driver copies each parameter during the call, and writes to none.
  std::vector<void*> parameters;
  parameters.reserve(kernel_.arguments.size() + 1);
  for (const ArgumentInfo& argument : kernel_.arguments)
    parameters.push_back(const_cast<std::byte*>(launch.arguments.data()) + argument.offset);
  parameters.push_back(&header);

  for_each_grid(range, form.merge, [&](const Grid& grid) {
    const Form& used = grid.merged ? form : plain_;
    header.first_group = grid.first_group;
    Size3 blocks;
    for (size_t dimension = 0; dimension < 3; ++dimension) {
      header.first_id[dimension] =
          range.offset[dimension] + grid.first_group[dimension] * range.local[dimension];
      blocks[dimension] = grid.groups[dimension] / used.merge[dimension];
    }
    const Result result = driver().cuLaunchKernel(
        used.entry.function, blocks[0], blocks[1], blocks[2], grid.block[0], grid.block[1],
        grid.block[2], shared_bytes(used, launch), stream, parameters.data(), nullptr);
    if (result != Result::success)
      fail(result, ("launch kernel '" + name() + "'").c_str());
  });
}

} // namespace weft::cuda

#include "devices/cuda/loaded_kernel.hpp"

#include "artifact/ptx_launch.hpp"
#include "devices/cuda/card_properties.hpp"
#include "support/error.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

namespace weft::cuda {
namespace {

/// Merging must leave enough blocks to fill the card this many times, or its last round would show.
constexpr uint64_t least_rounds = 3;
/// No form is worth compiling for a launch that would leave a multiprocessor fewer threads.
constexpr uint64_t least_threads = 1536;

uint64_t local_argument_bytes(const Launch& launch) {
  return round_up(launch.dynamic_local_memory, max_alignment);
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

uint64_t LoadedKernel::Form::shared_bytes(const Launch& launch) const {
  return local_memory + volume(merge) * local_argument_bytes(launch);
}

uint64_t LoadedKernel::Form::occupancy(const Launch& launch) const {
  int blocks = 0;
  check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks, entry.function, volume(launch.range.local), shared_bytes(launch)),
        "describe a kernel");
  return blocks;
}

uint64_t LoadedKernel::Form::stack_bytes() const {
  int bytes = 0;
  check(driver().cuFuncGetAttribute(&bytes, FunctionAttribute::local_bytes, entry.function),
        "describe a kernel");
  return bytes;
}

LoadedKernel::LoadedKernel(const KernelInfo& kernel, const KernelCode& code,
                           const DeviceInfo& device, Releaser& releaser, Textures& textures)
    : kernel_(kernel), entry_name_(code.entry), assembling_{code.has_lines, code.is_optimised},
      device_(device), releaser_(releaser), textures_(code.uses_textures ? &textures : nullptr),
      forms_(code.merged.size() + 1), trials_(forms_.size()) {
  for (size_t index = 0; index < code.merged.size(); ++index) {
    const MergedCode& merged = code.merged[index];
    forms_[index].image = merged.image;
    forms_[index].merge = {merged.groups[0], merged.groups[1], merged.groups[2]};
    forms_[index].local_memory = merged.local_memory;
  }
  forms_.back().local_memory = code.local_memory;
  forms_.back().entry = load(code.image);
}

LoadedKernel::~LoadedKernel() {
  for (const Form& form : forms_)
    if (form.entry.module)
      releaser_.release(form.entry.module);
  for (EventHandle event : trials_.events())
    releaser_.release([event] { driver().cuEventDestroy_v2(event); });
}

LoadedEntry LoadedKernel::load(const Bytes& image) const {
  const LoadedEntry entry = load_entry(image, entry_name_, assembling_);
  // Without this, a block gets 48 KiB at most. It fails only if inline PTX declares shared memory.
  driver().cuFuncSetAttribute(entry.function, FunctionAttribute::max_dynamic_shared_bytes,
                              device_.local_memory + shared_memory_reserve);
  return entry;
}

/// A kernel that verifies facts takes every form that can run, whether or not it could gain.
bool LoadedKernel::suits(Form& form, const Launch& launch) const {
  const Range& range = launch.range;
  const bool must_gain = !kernel_.verifies_facts;
  const uint64_t merged = volume(form.merge);
  const uint64_t threads = volume(range.global) / merged / device_.compute_units;
  if ((must_gain && threads < least_threads) ||
      form.shared_bytes(launch) > device_.local_memory / 2)
    return false;
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    // What is left over runs unmerged, in a launch of its own.
    const uint64_t groups = range.global[dimension] / range.local[dimension];
    if (groups < form.merge[dimension] ||
        (must_gain && groups % form.merge[dimension] * 8 > groups))
      return false;
  }
  std::call_once(form.compilation, [&] {
    form.entry = load(form.image);
    const Form& plain = forms_.back();
    const uint64_t blocks = form.occupancy(launch);
    if (blocks * merged > plain.occupancy(launch) &&
        form.stack_bytes() <= merged * plain.stack_bytes())
      form.resident_blocks = blocks;
  });
  return !must_gain || (form.resident_blocks > 0 &&
                        threads >= least_rounds * form.resident_blocks * volume(range.local));
}

size_t LoadedKernel::choose(const Launch& launch) const {
  const size_t plain = forms_.size() - 1;
  const bool is_small = volume(launch.range.global) < least_threads * device_.compute_units;
  if (plain == 0 || (is_small && !kernel_.verifies_facts))
    return plain;
  return trials_.choose([&](size_t form) { return form == plain || suits(forms_[form], launch); });
}

void LoadedKernel::enqueue(const Launch& launch, size_t chosen, StreamHandle stream) const {
  trials_.run(chosen, volume(launch.range.global), stream,
              [&] { enqueue_grids(launch, forms_[chosen], stream); });
}

/// The driver reserves a stack for each thread that the card can hold, and does not say when that
/// is why it refuses a launch.
void LoadedKernel::check_stack(const Form& form) const {
  constexpr uint64_t least_suspect_bytes = 4096, most_bytes = 512 << 10;
  if (const uint64_t bytes = form.stack_bytes(); bytes >= least_suspect_bytes)
    throw Error(CL_OUT_OF_RESOURCES,
                fmt::format("kernel '{}' needs {} bytes of private memory for each work-item, and "
                            "the GPU refused the launch. It allows under {}, and needs that much "
                            "free memory for every work-item that it can run at once",
                            name(), bytes, most_bytes));
}

void LoadedKernel::enqueue_grids(const Launch& launch, const Form& form,
                                 StreamHandle stream) const {
  Range range = launch.range;
  if (is_recut(kernel_, range.local))
    range.local = recut_local_size(range);
  GridHeader header = make_header(launch, range);

  std::span<const std::byte> arguments = launch.arguments;
  std::vector<std::byte> with_textures;
  if (textures_) {
    with_textures.assign(arguments.begin(), arguments.end());
    header.textures_ready = textures_->attach(kernel_, with_textures);
    arguments = with_textures;
  }

  // The driver copies each parameter during the call, and writes to none.
  std::vector<void*> parameters;
  parameters.reserve(kernel_.arguments.size() + 1);
  for (const ArgumentInfo& argument : kernel_.arguments)
    parameters.push_back(const_cast<std::byte*>(arguments.data()) + argument.offset);
  parameters.push_back(&header);

  for_each_grid(range, form.merge, [&](const Grid& grid) {
    const Form& used = grid.merged ? form : forms_.back();
    header.first_group = grid.first_group;
    Size3 blocks;
    for (size_t dimension = 0; dimension < 3; ++dimension) {
      header.first_id[dimension] =
          range.offset[dimension] + grid.first_group[dimension] * range.local[dimension];
      blocks[dimension] = grid.groups[dimension] / used.merge[dimension];
    }
    const Result result = driver().cuLaunchKernel(
        used.entry.function, blocks[0], blocks[1], blocks[2], grid.block[0], grid.block[1],
        grid.block[2], used.shared_bytes(launch), stream, parameters.data(), nullptr);
    if (result == Result::invalid_value || result == Result::out_of_memory)
      check_stack(used);
    if (result != Result::success)
      fail(result, ("launch kernel '" + name() + "'").c_str());
  });
}

} // namespace weft::cuda

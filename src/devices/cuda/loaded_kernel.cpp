#include "devices/cuda/loaded_kernel.hpp"

#include "artifact/ptx_launch.hpp"
#include "support/error.hpp"

#include <CL/cl.h>
#include <fmt/format.h>
#include <memory_resource>

namespace weft::cuda {
namespace {

/// The data of a smaller launch fits the card's cache anyway.
constexpr uint64_t fewest_items_to_reverse = 1 << 20;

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

LoadedKernel::LoadedKernel(const KernelInfo& kernel, const KernelCode& code, const Card& card,
                           Textures& textures)
    : kernel_(kernel), entry_name_(code.entry), card_(card),
      textures_(code.uses_textures ? &textures : nullptr),
      plain_(card, code.entry, code.image, code.mapping, code.local_memory,
             {code.has_lines, code.is_optimised}) {}

void LoadedKernel::draw_on(const std::shared_ptr<const CodeSource>& source) {
  const CurrentContext current(card_.context);
  tuner_ =
      std::make_unique<Tuner>(kernel_, Workshop{card_, entry_name_, source, plain_.stack_bytes()});
}

void LoadedKernel::enqueue(const Launch& launch, const Choice& choice, StreamHandle stream) const {
  const auto make_calls = [&] {
    for_each_call(launch, choice.form,
                  [this, stream](const KernelCall& call) { make(call, stream); });
  };
  if (choice.timed_for)
    tuner_->time(choice, launch, stream, make_calls);
  else
    make_calls();
}

void LoadedKernel::make(const KernelCall& call, StreamHandle stream) const {
  const Result result = driver().cuLaunchKernel(
      call.function, call.blocks[0], call.blocks[1], call.blocks[2], call.block[0], call.block[1],
      call.block[2], call.shared_bytes, stream, call.parameters, nullptr);
  if (result == Result::success)
    return;
  // The driver reserves a stack for each thread that the card can hold, and does not say when that
  // is why it refuses a launch.
  constexpr uint64_t least_suspect_bytes = 4096, most_bytes = 512 << 10;
  if ((result == Result::invalid_value || result == Result::out_of_memory) &&
      plain_.stack_bytes() >= least_suspect_bytes)
    throw Error(CL_OUT_OF_RESOURCES,
                fmt::format("kernel '{}' needs {} bytes of private memory for each work-item, and "
                            "the GPU refused the launch. It allows under {}, and needs that much "
                            "free memory for every work-item that it can run at once",
                            name(), plain_.stack_bytes(), most_bytes));
  fail(result, ("launch kernel '" + name() + "'").c_str());
}

/// Large launches take turns, so that each starts where the last has left its data in the cache.
bool LoadedKernel::runs_backwards(const Form& form, const Range& range) const {
  if (volume(range.global) < fewest_items_to_reverse && !kernel_.verifies_facts)
    return false;
  const bool backwards = form.mapping().can_reverse && !card_.ran_backwards;
  card_.ran_backwards = backwards;
  return backwards;
}

void LoadedKernel::for_each_call(const Launch& launch, const Form* form,
                                 const std::function<void(const KernelCall&)>& visit) const {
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
    if (!header.textures_ready)
      form = nullptr;
  }

  // The driver copies each parameter during the call, and writes to none.
  std::array<void*, 32> room;
  std::pmr::monotonic_buffer_resource stack(static_cast<void*>(room.data()), sizeof room);
  std::pmr::vector<void*> parameters(&stack);
  parameters.reserve(kernel_.arguments.size() + 1);
  for (const ArgumentInfo& argument : kernel_.arguments)
    parameters.push_back(const_cast<std::byte*>(arguments.data()) + argument.offset);
  parameters.push_back(&header);

  const bool backwards = runs_backwards(form ? *form : plain_, range);
  header.block_step = backwards ? -1 : 1;
  const auto call = [&](const Form& used, const Size3& blocks, const Size3& block) {
    for (size_t axis = 0; axis < 3; ++axis)
      header.first_block[axis] = backwards ? blocks[axis] - 1 : 0;
    visit({used.function(), blocks, block, used.shared_bytes(launch), parameters.data()});
  };

  Size3 covered{};
  const bool has_room = form && form->shared_bytes(launch) <= card_.info.local_memory;
  if (const std::optional<FormGrid> grid = has_room ? fit(form->mapping(), range) : std::nullopt) {
    std::ranges::copy(grid->threads, header.threads.begin());
    call(*form, grid->blocks, grid->block);
    if (!grid->groups)
      return;
    covered = *grid->groups;
  }
  for_each_grid(range, covered, [&](const Grid& grid) {
    header.first_group = grid.first_group;
    for (size_t dimension = 0; dimension < 3; ++dimension)
      header.first_id[dimension] =
          range.offset[dimension] + grid.first_group[dimension] * range.local[dimension];
    call(plain_, grid.groups, grid.block);
  });
}

} // namespace weft::cuda

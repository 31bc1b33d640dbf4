#include "runtime/commands/launch_command.hpp"

#include "artifact/claim.hpp"
#include "artifact/finding.hpp"
#include "runtime/commands/bounds_check.hpp"
#include "runtime/commands/printf.hpp"
#include "runtime/core/require.hpp"
#include "runtime/graph/link.hpp"
#include "runtime/graph/race_watch.hpp"
#include "runtime/memory/svm.hpp"

#include <cstdio>
#include <cstring>

namespace weft {
namespace {

ImageDescriptor describe_image(const ImageLayout& image, Address address) {
  return {address,
          image.row_pitch,
          image.slice_pitch,
          static_cast<uint32_t>(image.extent[0]),
          static_cast<uint32_t>(image.extent[1]),
          static_cast<uint32_t>(image.extent[2]),
          image.format.image_channel_order << 16 | image.format.image_channel_data_type};
}

class LaunchCommand : public Command {
public:
  LaunchCommand(Queue& queue, cl_command_type type, const Kernel& kernel, LoadedKernel& loaded,
                const Range& range)
      : Command(queue, type), program_(loaded.program().shared_from_this()), kernel_(loaded),
        block_(kernel.block().begin(), kernel.block().end(), arena()) {
    std::array<std::byte, 32 * sizeof(ArgumentMemory)> room;
    std::pmr::monotonic_buffer_resource stack(room.data(), room.size());
    Memories memories(&stack);
    memories.reserve(kernel.arguments().size());
    Variant shown{.local_size = size_of_every_group(range)};
    const uint64_t local_memory = bind_arguments(kernel, shown, memories);
    const DeviceInfo& device = loaded.program().device().info();
    shown.facts = observe_facts(
        {range, memories, device.target.kind == Target::Kind::cpu ? device.compute_units : 0});
    if (loaded.info().verifies_facts)
      verified_memories_.assign(memories.begin(), memories.end());
    const LoadedKernel::Choice choice =
        loaded.choose(shown, block_, range.global[0] * range.global[1] * range.global[2]);
    code_ = choice.code;
    sample_weight_ = choice.sample_weight;
    if (sample_weight_ != 0)
      measure();
    set_task(Launch{code_->executable.get(), range, block_, local_memory, program_->variables(), 0,
                    checking() ? note_extents(kernel) : std::span<const ArgumentExtent>()});
    if (RaceWatch* const watch = race_watch()) [[unlikely]]
      ask_for_footprint(*watch, std::get<Launch>(task()));
    if (code_->bounds) [[unlikely]]
      check_bounds(std::get<Launch>(task()));
  }

  static void* operator new(size_t size) {
    void* const block = size == sizeof(LaunchCommand) ? spare_.exchange(nullptr) : nullptr;
    return block ? block : ::operator new(size);
  }
  static void operator delete(void* block, size_t size) {
    if (size != sizeof(LaunchCommand) || checking())
      free_object(block);
    else if (void* const older = spare_.exchange(block))
      free_object(older);
  }

protected:
  bool continue_after(const Outcome& outcome) override {
    if (sample_weight_ != 0 && outcome.end_ns > outcome.start_ns)
      kernel_.credit((outcome.end_ns - outcome.start_ns) * sample_weight_);
    return false;
  }

  void conclude(cl_int /*status*/) noexcept override {
    if (const std::unique_ptr<BoundsCheck> check = std::move(bounds_check_)) [[unlikely]]
      check->report_faults();
    program_.reset();
  }
  std::string_view kernel_name() const override { return kernel_.info().name; }
  const std::vector<std::string>& strings() const { return code_->strings; }
  /// Empty unless the kernel verifies facts.
  std::span<const ArgumentMemory> verified_memories() const { return verified_memories_; }

private:
  using Memories = std::pmr::vector<ArgumentMemory>;

  template <class T>
  void store(const ArgumentInfo& parameter, const T& value) {
    std::memcpy(&block_[parameter.offset], &value, sizeof value);
  }

  template <class T>
  T load(const ArgumentInfo& parameter) const {
    T value{};
    std::memcpy(&value, &block_[parameter.offset], sizeof value);
    return value;
  }

  /// The range of a grid-stride loop says nothing of its work.
  uint64_t expected_bytes(const Range& range, const Reach& reach) const {
    constexpr uint64_t most_per_item = 64;
    const uint64_t items = range.global[0] * range.global[1] * range.global[2];
    uint64_t bytes = 0;
    for (const Access& access : accesses_)
      bytes += reach.stride_loop || items > access.bytes.size() / most_per_item
                   ? access.bytes.size()
                   : items * most_per_item;
    return bytes;
  }

  void offer_link() override {
    const Reach& reach = kernel_.reach();
    const Launch& launch = std::get<Launch>(task());
    const DeviceInfo& info = queue()->device().info();
    Link link{.kernel = &kernel_,
              .reach = &reach,
              .launch = launch,
              .accesses = accesses_,
              .liberty = reach.liberty,
              .restriction = reach.restriction.c_str(),
              .is_brief = device().is_brief(launch),
              .expected_ns = info.launch_ns};
    if (link.liberty > Liberty::replay && uses_pointers()) {
      link.liberty = Liberty::replay;
      link.restriction = "is given a pointer in place of a buffer";
    }
    if (!link.is_brief || reach.stride_loop)
      link.expected_ns += expected_bytes(launch.range, reach) / info.bytes_per_ns;
    link.is_brief &= link.expected_ns <= 2 * info.launch_ns;
    const Liberty needed = link.is_brief          ? Liberty::replay
                           : info.tile_bytes != 0 ? Liberty::tile
                                                  : Liberty::join;
    if (link.liberty >= needed)
      set_link(own_link_.emplace(link));
    else
      trace_unfused(kernel_name(), link.restriction, device());
  }

  std::span<const ArgumentExtent> note_extents(const Kernel& kernel) {
    for (const Kernel::Argument& argument : kernel.arguments())
      extents_.push_back({argument.memory ? argument.memory->size() : argument.local_size,
                          argument.memory && (argument.memory->flags() & CL_MEM_READ_ONLY)});
    return extents_;
  }

  void ask_for_footprint(RaceWatch& watch, Launch& launch) {
    const Size3& global = launch.range.global;
    watch.label.name = kernel_.info().name;
    watch.label.is_kernel = true;
    watch.may_race = queue()->may_race(global[0] * global[1] * global[2]);
    if (!watch.may_race)
      return;
    launch.footprint = &watch.footprint;
    for (const Access& access : accesses_)
      watch.expect_buffer(access.memory->storage(), access.location);
    if (launch.program_variables != 0)
      watch.expect_buffer(program_->variables_block().storage(), queue()->location());
  }

  void check_bounds(Launch& launch) {
    const Address variables = launch.program_variables;
    bounds_check_ = std::make_unique<BoundsCheck>(
        code_->bounds, *queue(), launch,
        Interval{variables, variables + program_->info().variables.size});
  }

  /// Returns the size of the dynamic local memory.
  uint64_t bind_arguments(const Kernel& kernel, Variant& shown, Memories& memories) {
    const std::vector<ArgumentInfo>& parameters = kernel_.info().arguments;
    uint64_t local_memory = 0;
    accesses_.reserve(std::ranges::count_if(
        kernel.arguments(), [](const auto& argument) { return argument.memory != nullptr; }));
    for (uint32_t index = 0; index < parameters.size(); ++index) {
      const ArgumentInfo& parameter = parameters[index];
      const Kernel::Argument& argument = kernel.arguments()[index];
      if (argument.memory) {
        memories.push_back(bind_memory(index, *argument.memory, shown));
      } else if (argument.is_svm) {
        memories.push_back(bind_pointer(index));
      } else if (parameter.kind == ArgumentInfo::Kind::local) {
        const uint64_t offset = round_up(local_memory, max_alignment);
        store(parameter, offset);
        if (argument.local_size != 0)
          local_memory = offset + argument.local_size;
      } else if (parameter.kind == ArgumentInfo::Kind::sampler) {
        shown.known_arguments.push_back({index, load<uint32_t>(parameter)});
      }
    }
    bind_indirect(kernel.indirect);
    drop_writes_to_shared_input();
    return local_memory;
  }

  ArgumentMemory bind_pointer(uint32_t index) {
    const ArgumentInfo& parameter = kernel_.info().arguments[index];
    const auto address = load<Address>(parameter);
    // It may point one past the end of an allocation.
    point_at({address - 1, address + 1});
    if (const std::optional<Allocation> found = context().svm->allocations.find(address))
      return {index, found->addresses.begin, found->addresses.end, parameter.may_write,
              found->kind != Allocation::Kind::device};
    if (const std::optional<Interval> buffer = use_buffer_at(address, parameter.may_write))
      return {index, buffer->begin, buffer->end, parameter.may_write};
    return {.index = index, .written = parameter.may_write, .is_svm = true};
  }

  void bind_indirect(const Kernel::Indirect& indirect) {
    if (indirect.whole_kinds.any())
      point_at({0, UINT64_MAX});
    for (const Address address : indirect.allocations)
      point_at({address, address + 1});
    for (const Address address : indirect.buffers)
      use_buffer_at(address, true);
  }

  std::optional<Interval> use_buffer_at(Address address, bool may_write) {
    const std::optional<AddressedBuffer> found = context().svm->buffers.find(address);
    if (!found)
      return std::nullopt;
    use(*found->buffer, {0, found->buffer->size()}, may_write ? Use::update : Use::read,
        queue()->location());
    return found->addresses;
  }

  ArgumentMemory bind_memory(uint32_t index, Memory& memory, Variant& shown) {
    const ArgumentInfo& parameter = kernel_.info().arguments[index];
    const Address address = use(memory, {0, memory.size()},
                                parameter.may_write ? Use::update : Use::read, queue()->location());
    if (memory.image) {
      const ImageDescriptor descriptor = describe_image(*memory.image, address);
      store(parameter, descriptor);
      shown.known_arguments.push_back({index, descriptor.format});
    } else {
      store(parameter, address);
    }
    return {index, address, address + memory.size(), parameter.may_write};
  }

  /// The compiler's "may write" is cautious. Among several devices it would send a read-only buffer
  /// back and forth, so there the application's word counts.
  void drop_writes_to_shared_input() {
    if (context().devices().size() > 1)
      for (Access& access : accesses_)
        if (access.memory->flags() & CL_MEM_READ_ONLY)
          access.use = Use::read;
  }

  /// A launch is too large for the allocator's quick path, so the last one's memory is kept.
  static inline std::atomic<void*> spare_ = nullptr;

  std::shared_ptr<LoadedProgram> program_;
  LoadedKernel& kernel_;
  std::pmr::vector<std::byte> block_;
  std::vector<ArgumentExtent> extents_;
  std::vector<ArgumentMemory> verified_memories_;
  const LoadedKernel::Code* code_ = nullptr;
  uint32_t sample_weight_ = 0;
  std::optional<Link> own_link_;
  std::unique_ptr<BoundsCheck> bounds_check_;
};

/// For a kernel that prints or makes claims. Four tasks: write the start of the printf buffer,
/// run the kernel, fetch that start, fetch the records.
class ReportingLaunch : public LaunchCommand {
public:
  ReportingLaunch(Queue& queue, cl_command_type type, const Kernel& kernel, LoadedKernel& loaded,
                  const Range& range)
      : LaunchCommand(queue, type, kernel, loaded, range), launch_(std::get<Launch>(task())) {
    forbid_chaining();
    const KernelInfo& info = loaded.info();
    start_.resize(info.may_break_claims() ? argument_bounds_offset(info.arguments.size())
                                          : sizeof(PrintfHeader));
    write(0, PrintfHeader{static_cast<uint32_t>(start_.size() - sizeof(PrintfHeader)),
                          printf_capacity});
    for (const ArgumentMemory& memory : verified_memories())
      write(argument_bounds_offset(memory.index), std::array{memory.begin, memory.end});
  }

private:
  enum class Stage : uint8_t { clear, launch, header, records };

  // The buffer is taken only now, so that a long queue of launches needs just one.
  void prepare() override {
    if (!buffer_)
      buffer_ = queue()->take_printf_buffer();
    launch_.printf_buffer = buffer_->storage().address(queue()->location());
    set_task(Copy{in_buffer(0), on_host(start_.data()), {start_.size(), 1, 1}});
  }

  bool continue_after(const Outcome& outcome) override {
    switch (stage_) {
    case Stage::clear:
      return next(Stage::launch, launch_);
    case Stage::launch:
      LaunchCommand::continue_after(outcome);
      return next(Stage::header, Copy{on_host(start_.data()), in_buffer(0), {start_.size(), 1, 1}});
    case Stage::header:
      if (start_.size() > broken_claim_offset)
        if (const auto broken = read<BrokenClaim>(broken_claim_offset); broken.claim != Claim::none)
          throw Error(CL_OUT_OF_RESOURCES, describe(broken));
      records_.resize(std::max<size_t>(sizeof(PrintfHeader) +
                                           std::min(read<PrintfHeader>(0).used, printf_capacity),
                                       start_.size()) -
                      start_.size());
      return !records_.empty() && next(Stage::records, Copy{on_host(records_.data()),
                                                            in_buffer(start_.size()),
                                                            {records_.size(), 1, 1}});
    case Stage::records:
      const std::string text = format_printf(records_, strings());
      if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
          std::fflush(stdout) != 0)
        context().report(fmt::format("what kernel '{}' printed could not be written: {}",
                                     kernel_name(), std::generic_category().message(errno)));
    }
    return false;
  }

  void conclude(cl_int status) noexcept override {
    if (buffer_)
      queue()->return_printf_buffer(std::move(buffer_));
    Bytes().swap(records_);
    LaunchCommand::conclude(status);
  }

  bool next(Stage stage, Operation task) {
    stage_ = stage;
    set_task(std::move(task));
    return true;
  }

  template <class T>
  void write(uint64_t offset, const T& value) {
    std::memcpy(&start_[offset], &value, sizeof value);
  }

  template <class T>
  T read(uint64_t offset) const {
    T value{};
    std::memcpy(&value, &start_[offset], sizeof value);
    return value;
  }

  static Place on_host(void* pointer) { return {reinterpret_cast<Address>(pointer)}; }
  Place in_buffer(uint64_t offset) const {
    return {launch_.printf_buffer + offset, queue()->location() != host_location};
  }

  Launch launch_;
  Stage stage_ = Stage::clear;
  Ref<Memory> buffer_;
  Bytes start_; ///< The header, and the table of claim.hpp
  Bytes records_;
};

} // namespace

std::array<uint32_t, 3> size_of_every_group(const Range& range) {
  std::array<uint32_t, 3> size{};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (range.local[axis] != 1 && range.global[axis] % range.local[axis] != 0)
      return {};
    size[axis] = range.local[axis];
  }
  return size;
}

Ref<Command> launch_command(Queue& queue, cl_command_type type, const Kernel& kernel,
                            LoadedKernel& loaded, const Range& range) {
  if (loaded.info().uses_printf_buffer())
    return make<ReportingLaunch>(queue, type, kernel, loaded, range);
  return make<LaunchCommand>(queue, type, kernel, loaded, range);
}

} // namespace weft

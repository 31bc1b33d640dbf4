#include "runtime/commands/launch_command.hpp"

#include "artifact/finding.hpp"
#include "runtime/commands/printf.hpp"
#include "runtime/core/require.hpp"
#include "runtime/memory/svm.hpp"

#include <cstdio>
#include <cstring>

namespace weft {
namespace {

Variant facts_of(const Range& range) {
  Variant facts{.zero_offset = true, .small_ids = true, .small_buffers = true};
  bool uniform = true;
  for (size_t axis = 0; axis < 3; ++axis) {
    facts.local_size[axis] = range.local[axis];
    facts.zero_offset &= range.offset[axis] == 0;
    facts.small_ids &= range.offset[axis] + range.global[axis] <= small_id_limit;
    uniform &= range.global[axis] % range.local[axis] == 0;
  }
  if (!uniform)
    facts.local_size = {};
  return facts;
}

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
    Variant facts = facts_of(range);
    const uint64_t local_memory = bind_arguments(kernel, facts);
    const LoadedKernel::Choice choice = loaded.choose(facts, block_);
    code_ = choice.code;
    sample_weight_ = choice.sample_weight;
    if (sample_weight_ != 0)
      measure();
    set_task(Launch{code_->executable.get(), range, block_, local_memory, program_->variables(), 0,
                    checking() ? note_extents(kernel) : std::span<const ArgumentExtent>()});
  }

protected:
  bool continue_after(const Outcome& outcome) override {
    if (sample_weight_ != 0 && outcome.end_ns > outcome.start_ns)
      kernel_.credit((outcome.end_ns - outcome.start_ns) * sample_weight_);
    return false;
  }

  void conclude(cl_int /*status*/) noexcept override { program_.reset(); }
  std::string_view kernel_name() const override { return kernel_.info().name; }
  const std::vector<std::string>& strings() const { return code_->strings; }

private:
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

  std::span<const ArgumentExtent> note_extents(const Kernel& kernel) {
    for (const Kernel::Argument& argument : kernel.arguments())
      extents_.push_back({argument.memory ? argument.memory->size() : argument.local_size,
                          argument.memory && (argument.memory->flags() & CL_MEM_READ_ONLY)});
    return extents_;
  }

  /// Returns the size of the dynamic local memory.
  uint64_t bind_arguments(const Kernel& kernel, Variant& facts) {
    const std::vector<ArgumentInfo>& parameters = kernel_.info().arguments;
    uint64_t local_memory = 0;
    bool uses_svm = false;
    accesses_.reserve(std::ranges::count_if(
        kernel.arguments(), [](const auto& argument) { return argument.memory != nullptr; }));
    for (uint32_t index = 0; index < parameters.size(); ++index) {
      const ArgumentInfo& parameter = parameters[index];
      const Kernel::Argument& argument = kernel.arguments()[index];
      if (argument.memory) {
        bind_memory(index, *argument.memory, facts);
      } else if (argument.is_svm) {
        uses_svm = true;
        facts.small_buffers &= context().svm->is_within(load<Address>(parameter), small_id_limit);
      } else if (parameter.kind == ArgumentInfo::Kind::local) {
        const uint64_t offset = round_up(local_memory, max_alignment);
        store(parameter, offset);
        if (argument.local_size != 0)
          local_memory = offset + argument.local_size;
      } else if (parameter.kind == ArgumentInfo::Kind::sampler) {
        facts.known_arguments.push_back({index, load<uint32_t>(parameter)});
      }
    }
    // An SVM pointer may lead anywhere, also into a buffer.
    facts.distinct_buffers = !uses_svm && buffers_are_distinct();
    facts.small_buffers &= std::ranges::all_of(
        accesses_, [](const Access& access) { return access.bytes.size() <= small_id_limit; });
    drop_writes_to_shared_input();
    return local_memory;
  }

  void bind_memory(uint32_t index, Memory& memory, Variant& facts) {
    const ArgumentInfo& parameter = kernel_.info().arguments[index];
    const Address address = use(memory, {0, memory.size()},
                                parameter.may_write ? Use::update : Use::read, queue()->location());
    if (!memory.image)
      return store(parameter, address);
    const ImageDescriptor descriptor = describe_image(*memory.image, address);
    store(parameter, descriptor);
    facts.known_arguments.push_back({index, descriptor.format});
  }

  /// By address, since two buffers may use the same host memory.
  bool buffers_are_distinct() const {
    const auto addresses = [](const Access& access) {
      const Address base = access.memory->storage().address(access.location);
      return Interval{base + access.bytes.begin, base + access.bytes.end};
    };
    for (const Access& written : accesses_)
      if (written.use != Use::read)
        for (const Access& other : accesses_)
          if (&other != &written && addresses(written).overlaps(addresses(other)))
            return false;
    return true;
  }

  /// The compiler's "may write" is cautious. Among several devices it would send a read-only buffer
  /// back and forth, so there the application's word counts.
  void drop_writes_to_shared_input() {
    if (context().devices().size() > 1)
      for (Access& access : accesses_)
        if (access.memory->flags() & CL_MEM_READ_ONLY)
          access.use = Use::read;
  }

  std::shared_ptr<LoadedProgram> program_;
  LoadedKernel& kernel_;
  std::pmr::vector<std::byte> block_;
  std::vector<ArgumentExtent> extents_;
  const LoadedKernel::Code* code_ = nullptr;
  uint32_t sample_weight_ = 0;
};

/// Four tasks: clear the printf buffer, run the kernel, fetch the header, fetch the records.
class PrintingLaunch : public LaunchCommand {
public:
  PrintingLaunch(Queue& queue, cl_command_type type, const Kernel& kernel, LoadedKernel& loaded,
                 const Range& range)
      : LaunchCommand(queue, type, kernel, loaded, range), launch_(std::get<Launch>(task())) {
    forbid_chaining();
  }

private:
  enum class Stage : uint8_t { clear, launch, header, records };

  // The buffer is taken only now, so that a long queue of launches needs just one.
  void prepare() override {
    if (!buffer_)
      buffer_ = queue()->take_printf_buffer();
    launch_.printf_buffer = buffer_->storage().address(queue()->location());
    set_task(Copy{in_buffer(0), on_host(&header_), {sizeof header_, 1, 1}});
  }

  bool continue_after(const Outcome& outcome) override {
    switch (stage_) {
    case Stage::clear:
      return next(Stage::launch, launch_);
    case Stage::launch:
      LaunchCommand::continue_after(outcome);
      return next(Stage::header, Copy{on_host(&header_), in_buffer(0), {sizeof header_, 1, 1}});
    case Stage::header:
      records_.resize(std::min<uint32_t>(header_.used, printf_capacity));
      return !records_.empty() && next(Stage::records, Copy{on_host(records_.data()),
                                                            in_buffer(sizeof header_),
                                                            {records_.size(), 1, 1}});
    case Stage::records:
      const std::string text = format_printf(records_, strings());
      std::fwrite(text.data(), 1, text.size(), stdout);
      std::fflush(stdout);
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

  static Place on_host(void* pointer) { return {reinterpret_cast<Address>(pointer)}; }
  Place in_buffer(uint64_t offset) const {
    return {launch_.printf_buffer + offset, queue()->location() != host_location};
  }

  Launch launch_;
  Stage stage_ = Stage::clear;
  Ref<Memory> buffer_;
  PrintfHeader header_{0, printf_capacity};
  Bytes records_;
};

} // namespace

Ref<Command> launch_command(Queue& queue, cl_command_type type, const Kernel& kernel,
                            LoadedKernel& loaded, const Range& range) {
  if (loaded.info().uses_printf)
    return make<PrintingLaunch>(queue, type, kernel, loaded, range);
  return make<LaunchCommand>(queue, type, kernel, loaded, range);
}

} // namespace weft

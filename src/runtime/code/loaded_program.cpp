#include "runtime/code/loaded_program.hpp"

#include "runtime/code/build/builder.hpp"
#include "runtime/code/card_bounds.hpp"
#include "runtime/code/variant_source.hpp"
#include "runtime/core/require.hpp"
#include "runtime/graph/command.hpp"
#include "support/digest.hpp"
#include "support/log.hpp"

#include "runtime/code/background.hpp"
#include "runtime/code/upgrade.hpp"
#include "support/settings.hpp"
#include <bit>
#include <cstring>

namespace weft {
namespace {

/// No larger launch is short.
constexpr uint64_t most_quick_items = 1 << 14;

/// A guess from the size of the module's average kernel, since a variant that came from the cache
/// shows nothing.
uint64_t expected_compile_ns(const LoadedProgram& program) {
  const size_t kernels = std::max<size_t>(program.info().kernels.size(), 1);
  return 40'000'000 + 1000 * program.module().size() / kernels;
}

} // namespace

std::unique_ptr<LoadedKernel::Code> load_code(Device& device, const KernelInfo& kernel,
                                              KernelCode code) {
  require(code.success, CL_OUT_OF_RESOURCES, "no code could be made for kernel '{}':\n{}",
          kernel.name, code.log);
  if (!code.bounds.sites.empty()) {
    auto bounds = std::make_shared<CardBounds>(device, kernel, std::move(code.bounds));
    return std::make_unique<LoadedKernel::Code>(device.load(bounds->kernel(), code),
                                                std::move(code.strings), nullptr, bounds);
  }
  std::unique_ptr<Executable> executable = device.load(kernel, code);
  return std::make_unique<LoadedKernel::Code>(std::move(executable), std::move(code.strings));
}

LoadedKernel::LoadedKernel(LoadedProgram& program, const KernelInfo& info)
    : program_(program), info_(info),
      policy_(info, info.verifies_facts ? 0 : expected_compile_ns(program),
              program.device().info().specialises_integers) {}

LoadedKernel::Choice LoadedKernel::choose(Variant& shown, std::span<const std::byte> arguments,
                                          uint64_t items) {
  Device& device = program_.device().device();
  device.trim(info_, shown);

  std::unique_lock lock(mutex_);
  // A kernel that verifies facts is hot at once, and is sure to get the variant that it earns.
  if (background_ && info_.verifies_facts)
    job_->finish();
  if (background_ && job_->done())
    collect_background();
  std::optional<size_t> index = policy_.choose(shown, arguments);
  if (!index)
    index = compile(shown, arguments, items, lock);
  if (!background_ && credit_ns_.load(std::memory_order_relaxed) != 0) {
    policy_.credit(credit_ns_.exchange(0));
    if (std::optional<Variant> earned = policy_.earn(shown)) {
      if (!policy_.has(*earned))
        start_background(std::move(*earned));
    }
  }
  Choice choice{codes_[*index].get(), policy_.sample_weight()};
  lock.unlock();
  if (Upgrade* upgrade = choice.code->upgrade.get();
      upgrade && (upgrade->code() || upgrade->is_needed_for(items)))
    choice.code = upgrade->make();
  return choice;
}

CodeRequest LoadedKernel::request_for(Variant variant) const {
  return {.target = program_.device().info().target,
          .kernel = info_.name,
          .variant = std::move(variant),
          .module_digest = program_.module_digest()};
}

size_t LoadedKernel::compile(const Variant& shown, std::span<const std::byte> arguments,
                             uint64_t items, std::unique_lock<std::mutex>& lock) {
  lock.unlock();
  const std::lock_guard alone(compile_mutex_);
  lock.lock();
  if (const std::optional<size_t> made_meanwhile = policy_.find(shown, arguments))
    return *made_meanwhile;
  CodeRequest request = request_for(policy_.next_for(shown));
  lock.unlock();
  if (items <= most_quick_items && request.target.kind == Target::Kind::cpu &&
      settings().quick_code && !settings().inspecting())
    request.first_items = std::bit_ceil(items); // Rounded, since it is part of the cache's key
  KernelCode generated = generate_code(request, program_.module());
  auto reach = std::make_unique<const Reach>(std::move(generated.reach));
  const bool has_forms = generated.has_forms;
  const uint64_t quick_items = generated.cpu.quick_items;
  std::unique_ptr<Code> code = load(std::move(generated));
  if (has_forms)
    code->executable->draw_on(variant_source(request, program_.binary()));
  if (quick_items != 0) {
    code->upgrade = std::make_shared<Upgrade>(*this, request, quick_items);
    code->executable->successor = code->upgrade.get();
  }
  lock.lock();
  if (!reach_)
    reach_ = std::move(reach);
  return install(std::move(request.variant), std::move(code), false);
}

std::unique_ptr<LoadedKernel::Code> LoadedKernel::load(KernelCode code) {
  program_.add_note(code.log);
  return load_code(program_.device().device(), info_, std::move(code));
}

size_t LoadedKernel::install(Variant variant, std::unique_ptr<Code> code, bool earned) {
  codes_.push_back(std::move(code));
  return policy_.add(std::move(variant), earned);
}

// An earned variant is a luxury: if it can't be had, launches go on with the code they have.
void LoadedKernel::start_background(Variant variant) try {
  auto wanted = std::make_shared<Background>(request_for(std::move(variant)));
  job_ = BackgroundJob::start([wanted, binary = program_.binary()] {
    wanted->code = generate_code(wanted->request, binary->module);
  });
  if (job_)
    background_ = std::move(wanted);
} catch (...) {
  log(current_error().what());
}

void LoadedKernel::collect_background() try {
  const std::shared_ptr<Background> job = std::move(background_);
  if (job->code.success)
    install(std::move(job->request.variant), load(std::move(job->code)), true);
} catch (...) {
  log(current_error().what());
}

LoadedProgram::LoadedProgram(Context& context, DeviceHandle& device,
                             std::shared_ptr<const ProgramBinary> binary, ProgramInfo info)
    : context_(&context), device_(&device), binary_(std::move(binary)),
      module_digest_(digest(binary_->module)), info_(std::move(info)) {
  if (ProgramVariables& variables = info_.variables; !variables.host.image.empty()) {
    const void* const entry =
        host_library_.emplace(variables.host.image).symbol(HostLibrary::entry);
    const uint64_t offset = variables.host.entry_offset;
    variables.initial.resize(std::max(variables.initial.size(), offset + sizeof entry));
    std::memcpy(&variables.initial[offset], static_cast<const void*>(&entry), sizeof entry);
  }
  for (const KernelInfo& kernel : info_.kernels)
    kernels_.try_emplace(kernel.name, *this, kernel);
}

LoadedKernel* LoadedProgram::find(std::string_view name) {
  const auto found = kernels_.find(name);
  return found == kernels_.end() ? nullptr : &found->second;
}

Address LoadedProgram::variables() {
  if (info_.variables.size == 0 && info_.variables.constructor.empty())
    return 0;
  const std::lock_guard lock(variables_mutex_);
  if (!initialised_)
    initialise_variables();
  initialised_ = true;
  return variables_address_;
}

void LoadedProgram::initialise_variables() {
  const ProgramVariables& variables = info_.variables;
  Device& device = device_->device();
  require(variables.size <= device.info().max_allocation, CL_OUT_OF_RESOURCES,
          "the program's variables need {} bytes, more than the device can allocate",
          variables.size);
  const Location location = context_->location_of(*device_);
  const uint64_t size = std::max<uint64_t>(variables.size, 1);
  variables_ = make<Memory>(*context_, CL_MEM_READ_WRITE, size, nullptr);
  variables_address_ = variables_->storage().address(location);

  Bytes content = variables.initial;
  for (const uint64_t offset : variables.relocations) {
    Address address = 0;
    content.resize(std::max(content.size(), offset + sizeof address));
    std::memcpy(&address, &content[offset], sizeof address);
    address += variables_address_;
    std::memcpy(&content[offset], &address, sizeof address);
  }
  const Place block{variables_address_, location != host_location};
  run_now(*context_, device, Fill{.to = block, .extent = {size, 1, 1}});
  if (!content.empty())
    run_now(*context_, device,
            Copy{block, {reinterpret_cast<Address>(content.data())}, {content.size(), 1, 1}});

  if (!variables.constructor.empty()) {
    const KernelInfo info{.name = variables.constructor};
    LoadedKernel constructor(*this, info);
    Variant no_facts;
    const Executable* const code = constructor.choose(no_facts, {}).code->executable.get();
    run_now(*context_, device, Launch{.executable = code, .program_variables = variables_address_});
  }
}

std::string LoadedProgram::notes() const {
  const std::lock_guard lock(notes_mutex_);
  return notes_;
}

void LoadedProgram::add_note(const std::string& note) {
  const std::lock_guard lock(notes_mutex_);
  if (note.empty() || !known_notes_.insert(note).second)
    return;
  notes_ += note;
  if (!notes_.ends_with('\n'))
    notes_ += '\n';
}

} // namespace weft

#include "runtime/code/kernel.hpp"

#include "runtime/core/require.hpp"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

bool same_parameters(const KernelInfo& a, const KernelInfo& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const auto& x, const auto& y) {
    return x.kind == y.kind && x.offset == y.offset && x.size == y.size &&
           x.image_type == y.image_type;
  });
}

} // namespace

Kernel::Kernel(Program& program, std::string_view name) : program_(&program) {
  size_t built = 0;
  for (const std::shared_ptr<LoadedProgram>& executable : program.executables()) {
    built += executable != nullptr;
    if (LoadedKernel* const kernel = executable ? executable->find(name) : nullptr)
      loaded_.push_back(kernel);
  }
  require(built > 0, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
  require(!loaded_.empty(), CL_INVALID_KERNEL_NAME, "the program has no kernel '{}'", name);
  info_ = &loaded_.front()->info();
  const auto agrees = [&](LoadedKernel* kernel) { return same_parameters(kernel->info(), *info_); };
  require(loaded_.size() == built && std::ranges::all_of(loaded_, agrees),
          CL_INVALID_KERNEL_DEFINITION, "kernel '{}' differs between the program's devices", name);
  arguments_.resize(info_->arguments.size());
  block_.resize(info_->argument_block_size);
  ++program.attached_kernels;
}

Kernel::Kernel(const Kernel& other)
    : Object(), indirect(other.indirect), program_(other.program_), loaded_(other.loaded_),
      info_(other.info_), arguments_(other.arguments_), block_(other.block_) {
  ++program_->attached_kernels;
}

LoadedKernel* Kernel::on(const DeviceHandle& device) const {
  for (LoadedKernel* kernel : loaded_)
    if (&kernel->program().device() == &device)
      return kernel;
  return device.parent() ? on(*device.parent()) : nullptr;
}

void Kernel::set_bytes(uint32_t index, const void* value) {
  const ArgumentInfo& parameter = info_->arguments[index];
  std::memcpy(block_.data() + parameter.offset, value, parameter.size);
  arguments_[index].is_set = true;
}

void Kernel::set_memory(uint32_t index, Memory* memory) {
  std::memset(&block_[info_->arguments[index].offset], 0, sizeof(Address));
  arguments_[index] = {.is_set = true, .memory = memory};
  if (memory)
    arguments_[index].liveness = memory->liveness();
}

void Kernel::set_svm_pointer(uint32_t index, const void* pointer) {
  const auto address = reinterpret_cast<Address>(pointer);
  std::memcpy(&block_[info_->arguments[index].offset], &address, sizeof address);
  arguments_[index] = {.is_set = true, .is_svm = pointer != nullptr};
}

void Kernel::set_local_size(uint32_t index, uint64_t size) {
  // Far more than any device has, and far too little for a sum to overflow.
  arguments_[index] = {.is_set = true, .local_size = std::min<uint64_t>(size, 1ULL << 48)};
}

uint64_t Kernel::dynamic_local_memory() const {
  uint64_t total = 0;
  for (const Argument& argument : arguments_)
    if (argument.local_size != 0)
      total = round_up(total, max_alignment) + argument.local_size;
  return total;
}

} // namespace weft

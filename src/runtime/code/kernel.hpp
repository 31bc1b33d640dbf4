#pragma once

#include "runtime/code/program.hpp"
#include <bitset>

namespace weft {

class Kernel : public Object<_cl_kernel, Tag::kernel> {
public:
  /// What has been set for a parameter, beyond its bytes in the argument block.
  struct Argument {
    bool is_set = false;
    bool is_svm = false;
    Memory* memory = nullptr;
    std::weak_ptr<void> liveness; ///< Of `memory`
    uint64_t local_size = 0;
  };

  Kernel(Program& program, std::string_view name);
  /// With the same arguments.
  Kernel(const Kernel& other);
  ~Kernel() override { --program_->attached_kernels; }

  Program& program() const { return *program_; }
  Context& context() const { return program_->context(); }
  /// The parameters are the same on every device.
  const KernelInfo& info() const { return *info_; }
  /// Null if the program is built neither for that device nor for an ancestor.
  LoadedKernel* on(const DeviceHandle& device) const;

  void set_bytes(uint32_t index, const void* value);
  void set_memory(uint32_t index, Memory* memory);
  void set_svm_pointer(uint32_t index, const void* pointer);
  void set_local_size(uint32_t index, uint64_t size);

  const std::vector<Argument>& arguments() const { return arguments_; }
  /// Without the addresses of memory objects and the offsets of local arguments.
  const std::vector<std::byte>& block() const { return block_; }
  /// For the local arguments as they are now, with the padding between them.
  uint64_t dynamic_local_memory() const;

  /// What the application has said that the kernel reaches through pointers that are no arguments.
  struct Indirect {
    std::vector<Address> allocations;
    std::vector<Address> buffers;
    std::bitset<3> whole_kinds; ///< Any host, device or shared allocation
  };
  Indirect indirect;

private:
  Ref<Program> program_;
  std::vector<LoadedKernel*> loaded_;
  const KernelInfo* info_ = nullptr;
  std::vector<Argument> arguments_;
  std::vector<std::byte> block_;
};

} // namespace weft

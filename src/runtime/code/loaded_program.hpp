// An executable on one device: the machine code made so far, and the program-scope variables.
#pragma once

#include "artifact/binary.hpp"
#include "runtime/code/variant_policy.hpp"
#include "runtime/memory/memory.hpp"
#include "support/os/shared_object.hpp"

#include <set>

namespace weft {

class BackgroundJob;
class CardBounds;
class LoadedProgram;
class Upgrade;

class LoadedKernel {
public:
  struct Code {
    std::unique_ptr<Executable> executable;
    std::vector<std::string> strings;             ///< For printf
    std::shared_ptr<Upgrade> upgrade = nullptr;   ///< For quick code
    std::shared_ptr<CardBounds> bounds = nullptr; ///< For PTX with bounds checks
  };

  struct Choice {
    const Code* code; ///< Lives as long as the kernel
    uint32_t sample_weight;
  };

  LoadedKernel(LoadedProgram& program, const KernelInfo& info);

  LoadedProgram& program() const { return program_; }
  const KernelInfo& info() const { return info_; }

  /// Compiles if it must; a launch whose code exists waits for no other's. `shown` is trimmed in
  /// place. A launch of few `items` may get quick code.
  Choice choose(Variant& shown, std::span<const std::byte> arguments, uint64_t items = UINT64_MAX);
  /// Only after a choice. It is that of the first variant, which knows no integer arguments.
  const Reach& reach() const { return *reach_; }
  /// Reports the run time of a launch, times its sample weight.
  void credit(uint64_t run_ns) { credit_ns_.fetch_add(run_ns, std::memory_order_relaxed); }

private:
  /// A variant that no launch waits for.
  struct Background {
    CodeRequest request;
    KernelCode code;
  };

  CodeRequest request_for(Variant variant) const;
  std::unique_ptr<Code> load(KernelCode code);
  size_t install(Variant variant, std::unique_ptr<Code> code, bool earned);
  size_t compile(const Variant& shown, std::span<const std::byte> arguments, uint64_t items,
                 std::unique_lock<std::mutex>& lock);
  void start_background(Variant variant);
  void collect_background();

  LoadedProgram& program_;
  const KernelInfo& info_;
  std::atomic<uint64_t> credit_ns_ = 0;

  std::mutex compile_mutex_; ///< Comes before the other, which no compile holds
  std::mutex mutex_;
  VariantPolicy policy_;
  std::vector<std::unique_ptr<Code>> codes_; ///< For each of the policy's variants
  std::unique_ptr<const Reach> reach_;       ///< Set once
  std::shared_ptr<Background> background_;
  std::shared_ptr<BackgroundJob> job_; ///< Which fills it
};

/// Throws Error if the code could not be made, or cannot be loaded.
std::unique_ptr<LoadedKernel::Code> load_code(Device& device, const KernelInfo& kernel,
                                              KernelCode code);

class LoadedProgram : public std::enable_shared_from_this<LoadedProgram> {
public:
  /// Throws Error if its host library cannot be loaded.
  LoadedProgram(Context& context, DeviceHandle& device, std::shared_ptr<const ProgramBinary> binary,
                ProgramInfo info);

  DeviceHandle& device() const { return *device_; }
  const std::shared_ptr<const ProgramBinary>& binary() const { return binary_; }
  const Bytes& module() const { return binary_->module; }
  const std::string& module_digest() const { return module_digest_; }
  const ProgramInfo& info() const { return info_; }
  /// Null if there is none of that name.
  LoadedKernel* find(std::string_view name);

  /// Sets the variables up on first use. Zero if the program has none.
  Address variables();
  /// The block, after that.
  Memory& variables_block() const { return *variables_; }

  /// What making machine code has added to the build log.
  std::string notes() const;
  void add_note(const std::string& note);

private:
  void initialise_variables();

  Ref<Context> context_;
  Ref<DeviceHandle> device_;
  std::shared_ptr<const ProgramBinary> binary_;
  std::string module_digest_;
  ProgramInfo info_;
  std::optional<SharedObject> host_library_;
  std::map<std::string_view, LoadedKernel> kernels_;

  std::mutex variables_mutex_;
  Ref<Memory> variables_;
  Address variables_address_ = 0;
  bool initialised_ = false;

  mutable std::mutex notes_mutex_;
  std::string notes_;
  std::set<std::string> known_notes_;
};

} // namespace weft

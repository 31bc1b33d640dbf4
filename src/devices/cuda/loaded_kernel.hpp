#pragma once

#include "devices/cuda/grid.hpp"
#include "devices/cuda/module.hpp"
#include "devices/cuda/releaser.hpp"
#include "devices/cuda/textures.hpp"
#include "devices/cuda/trials.hpp"
#include "runtime/device/device.hpp"

#include <mutex>

namespace weft::cuda {

/// One variant of a kernel on one card. Its methods need the card's context to be current.
class LoadedKernel final : public Executable {
public:
  LoadedKernel(const KernelInfo& kernel, const KernelCode& code, const DeviceInfo& device,
               Releaser& releaser, Textures& textures);
  ~LoadedKernel() override;

  const std::string& name() const { return kernel_.name; }

  /// The form of the kernel to use for a launch. It may have to be compiled first, so the caller
  /// should hold no lock.
  size_t choose(const Launch& launch) const;
  void enqueue(const Launch& launch, size_t chosen, StreamHandle stream) const;

private:
  /// One way to run the kernel. The merged ones are compiled when a launch first suits them.
  struct Form {
    Bytes image;
    Size3 merge{1, 1, 1};
    uint32_t local_memory = 0;

    std::once_flag compilation;
    LoadedEntry entry;
    uint64_t resident_blocks = 0; ///< On one multiprocessor; 0 if the form is of no use

    uint64_t shared_bytes(const Launch& launch) const;
    uint64_t occupancy(const Launch& launch) const;
    uint64_t stack_bytes() const;
  };

  LoadedEntry load(const Bytes& image) const;
  bool suits(Form& form, const Launch& launch) const;
  void check_stack(const Form& form) const;
  void enqueue_grids(const Launch& launch, const Form& form, StreamHandle stream) const;

  KernelInfo kernel_;
  std::string entry_name_;
  Assembling assembling_;
  const DeviceInfo& device_;
  Releaser& releaser_;
  Textures* textures_;              ///< Null if the code samples none
  mutable std::vector<Form> forms_; ///< The most promising first, and the plain one last
  mutable Trials trials_;
};

} // namespace weft::cuda

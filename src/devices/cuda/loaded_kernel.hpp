#pragma once

#include "devices/cuda/grid.hpp"
#include "devices/cuda/module.hpp"
#include "devices/cuda/releaser.hpp"
#include "runtime/device.hpp"

#include <mutex>

namespace weft::cuda {

/// One variant of a kernel on one card. Its methods need the card's context to be current.
class LoadedKernel final : public Executable {
public:
  LoadedKernel(const KernelInfo& kernel, const KernelCode& code, const DeviceInfo& device,
               Releaser& releaser);
  ~LoadedKernel() override;

  const std::string& name() const { return kernel_.name; }

  /// One way to run the kernel.
  struct Form {
    LoadedEntry entry;
    Size3 merge{1, 1, 1};
    uint32_t local_memory = 0;
  };

  /// The best form for a launch. It may have to be compiled first, so no lock should be held.
  const Form& choose(const Launch& launch) const;
  void enqueue(const Launch& launch, const Form& form, StreamHandle stream) const;

private:
  /// A merged form, which is compiled when a launch is first large enough for it.
  struct Candidate {
    Bytes image;
    Form form;
    std::once_flag tried;
    bool usable = false;
  };

  LoadedEntry load(const Bytes& image) const;
  bool is_worth_trying(const Form& form, const Launch& launch) const;
  bool is_better(const Form& form, const Launch& launch) const;

  KernelInfo kernel_;
  std::string entry_name_;
  const DeviceInfo& device_;
  Releaser& releaser_;
  Form plain_;
  mutable std::vector<Candidate> candidates_; ///< The most merged first
};

} // namespace weft::cuda

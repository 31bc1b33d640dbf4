#pragma once

#include "devices/cuda/grid.hpp"
#include "devices/cuda/textures.hpp"
#include "devices/cuda/tuner.hpp"
#include "runtime/device/device.hpp"

namespace weft::cuda {

/// The arguments of one cuLaunchKernel. The parameters last only until the next call is made.
struct KernelCall {
  FunctionHandle function;
  Size3 blocks;
  Size3 block;
  uint64_t shared_bytes;
  void** parameters;
};

/// One variant of a kernel on one card. Its methods need the card's context to be current.
class LoadedKernel final : public Executable {
public:
  using Choice = Tuner::Choice;

  LoadedKernel(const KernelInfo& kernel, const KernelCode& code, const Card& card,
               Textures& textures);

  void draw_on(const std::shared_ptr<const CodeSource>& source) override;

  const std::string& name() const { return kernel_.name; }

  /// Whether the card has room for all its work-items at once. A graph could outlast a texture.
  bool is_brief(const Launch& launch) const {
    return !textures_ && volume(launch.range.global) <= uint64_t{2048} * card_.info.compute_units;
  }
  /// A kernel that verifies facts may wait here for a form, so the caller should hold no lock.
  Choice choose(const Launch& launch) const { return tuner_ ? tuner_->choose(launch) : Choice(); }
  void enqueue(const Launch& launch, const Choice& choice, StreamHandle stream) const;
  /// The calls that make up a launch in a form, or with null in the plain code. They can run in any
  /// order.
  void for_each_call(const Launch& launch, const Form* form,
                     const std::function<void(const KernelCall&)>& visit) const;

private:
  void make(const KernelCall& call, StreamHandle stream) const;
  bool runs_backwards(const Form& form, const Range& range) const;

  KernelInfo kernel_;
  std::string entry_name_;
  const Card& card_;
  Textures* textures_; ///< Null if the code samples none
  Form plain_;
  std::unique_ptr<Tuner> tuner_;
};

} // namespace weft::cuda

#include "devices/cuda/contest.hpp"

#include "devices/cuda/assembler.hpp"
#include "support/digest.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <fmt/format.h>

namespace weft::cuda {
namespace {

/// The driver reserves a stack for each thread that the card can hold.
constexpr uint64_t most_added_stack_bytes = 512;

} // namespace

std::unique_ptr<Form> Workshop::load(const FormBinary& binary) const {
  if (binary.cubin.empty())
    return nullptr;
  auto form =
      std::make_unique<Form>(card, entry, binary.cubin, binary.mapping, binary.local_memory);
  return form->stack_bytes() <= plain_stack_bytes + most_added_stack_bytes ? std::move(form)
                                                                           : nullptr;
}

// The driver's own cache does not keep what it links.
FormBinary Workshop::assemble(const KernelCode& code) const {
  if (code.image.empty())
    return {};
  const std::string subject = topic(digest(code.image));
  std::optional<Bytes> cubin = source->recall(subject);
  if (!cubin)
    source->remember(subject, cubin.emplace(cuda::assemble(code.image)));
  return {std::move(*cubin), code.mapping, code.local_memory};
}

std::string Workshop::topic(std::string_view subject) const {
  return fmt::format("{} for {} with CUDA {}", subject, card.info.name, driver().version);
}

Contest::Contest(const Workshop& workshop, const LaunchPattern& pattern, std::string kernel)
    : kernel_(std::move(kernel)) {
  for (uint32_t number = 0; number < most_forms; ++number) {
    const auto candidate = candidates_.emplace_back(std::make_shared<Candidate>());
    const auto make = [workshop, request = FormRequest{pattern, number}, candidate] {
      try {
        const KernelCode code = workshop.source->compile(request);
        unless_exiting(workshop.card.context, [&] {
          candidate->binary = workshop.assemble(code);
          candidate->form = workshop.load(candidate->binary);
          candidate->has_failed = false;
        });
      } catch (const std::exception& error) {
        log(error.what());
      }
      candidate->has_arrived = true;
    };
    if (jobs_.emplace_back(workshop.source->in_background(make)))
      awaited_.push_back(candidate.get());
    else
      is_clear_ = false;
  }
}

void Contest::advance() {
  if (heat_ && heat_->result())
    end_heat();
  std::erase_if(awaited_, [&](const Candidate* candidate) {
    if (!candidate->has_arrived)
      return false;
    is_clear_ &= !candidate->has_failed;
    if (candidate->form)
      enter(*candidate);
    return true;
  });
}

void Contest::enter(const Candidate& candidate) {
  if (!heat_) {
    heat_.emplace();
    entrants_ = {leader_};
    ++heats_;
  }
  heat_->add();
  entrants_.push_back(&candidate);
}

void Contest::end_heat() {
  const Heat::Result result = heat_->result().value();
  if (settings().log) {
    std::string text = fmt::format("kernel {}: speeds of forms:", kernel_);
    for (size_t index = 0; index < entrants_.size(); ++index)
      text += fmt::format(
          " [{}] {:.2f}{}", entrants_[index] ? entrants_[index]->binary.mapping.name : "plain",
          heat_->median(0) / heat_->median(index), index == result.winner ? " (kept)" : "");
    log(text);
  }
  leader_ = entrants_[result.winner];
  is_clear_ &= result.is_clear;
  heat_.reset();
}

const Form* Contest::form_of(Trial trial) const {
  return entrants_[trial.entrant] ? entrants_[trial.entrant]->form.get() : nullptr;
}

std::optional<FormBinary> Contest::verdict() const {
  if (leader_)
    return leader_->binary;
  return is_clear_ ? std::optional(FormBinary()) : std::nullopt;
}

std::optional<Contest::Trial> Contest::next() const {
  const std::optional<size_t> entrant = heat_ ? heat_->next() : std::nullopt;
  return entrant ? std::optional(Trial{heats_, *entrant}) : std::nullopt;
}

void Contest::begin(Trial trial) {
  if (heat_ && trial.heat == heats_)
    heat_->begin(trial.entrant);
}

void Contest::end(Trial trial, double time) {
  if (heat_ && trial.heat == heats_)
    heat_->end(trial.entrant, time);
}

} // namespace weft::cuda

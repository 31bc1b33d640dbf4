#pragma once

#include "artifact/verdict.hpp"
#include "devices/cuda/form.hpp"
#include "devices/cuda/heat.hpp"
#include "runtime/device/code_source.hpp"

namespace weft::cuda {

/// Makes the forms of one variant.
struct Workshop {
  const Card& card;
  std::string entry;
  std::shared_ptr<const CodeSource> source;
  uint64_t plain_stack_bytes = 0;

  /// These need the card's context to be current, and give null for code that is empty or useless.
  /// They throw Error.
  std::unique_ptr<Form> load(const FormBinary& binary) const;
  FormBinary assemble(const KernelCode& code) const;

  /// For a note in the cache that holds only for this kind of card and this driver.
  std::string topic(std::string_view subject) const;
};

/// Has the forms for a pattern made in the background. Each that arrives joins the current heat, or
/// starts one against the best so far. It takes no locks.
class Contest {
public:
  /// One timed launch.
  struct Trial {
    size_t heat;
    size_t entrant;
  };

  Contest(const Workshop& workshop, const LaunchPattern& pattern, std::string kernel);

  /// Starts and ends heats.
  void advance();
  bool is_over() const { return awaited_.empty() && !heat_; }

  /// Null stands for the plain code. A form lasts as long as the contest.
  const Form* leader() const { return leader_ ? leader_->form.get() : nullptr; }
  const Form* form_of(Trial trial) const;
  /// Of a contest that is over; none if noise may have hidden a better form.
  std::optional<FormBinary> verdict() const;

  std::optional<Trial> next() const;
  void begin(Trial trial);
  void end(Trial trial, double time);

private:
  struct Candidate {
    std::atomic<bool> has_arrived = false; ///< The rest can then be read
    bool has_failed = true;
    FormBinary binary;
    std::unique_ptr<Form> form;
  };

  void enter(const Candidate& candidate);
  void end_heat();

  std::string kernel_;
  std::vector<std::shared_ptr<void>> jobs_;
  std::vector<std::shared_ptr<Candidate>> candidates_;
  std::vector<const Candidate*> awaited_;
  std::vector<const Candidate*> entrants_;
  const Candidate* leader_ = nullptr;
  std::optional<Heat> heat_;
  size_t heats_ = 0;
  bool is_clear_ = true;
};

} // namespace weft::cuda

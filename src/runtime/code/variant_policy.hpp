// Which machine code a launch gets, and when more is made.
#pragma once

#include "artifact/program_info.hpp"
#include "artifact/variant.hpp"

#include <cstddef>
#include <optional>
#include <span>

namespace weft {

/// Decides for one kernel on one device. It does no compiling and takes no locks.
///
/// Launches wait for the compiler at most `waited_limit` times in a kernel's life: a few times for
/// exactly their facts, once for what all so far had in common, and then for code that relies only
/// on small sizes, or on nothing. Any other variant is earned, by running far longer than a compile
/// takes.
class VariantPolicy {
public:
  static constexpr size_t exact_limit = 4;
  static constexpr size_t waited_limit = exact_limit + 3;
  static constexpr size_t earned_limit = 8;

  VariantPolicy(const KernelInfo& kernel, uint64_t compile_ns, bool uses_integers);

  /// The best of variants() for a launch; none if it has to wait for next_for(shown).
  /// `shown` knows no integer arguments: those are read from the argument block.
  std::optional<size_t> choose(const Variant& shown, std::span<const std::byte> arguments);
  /// The same, but it does not count as a launch.
  std::optional<size_t> find(const Variant& shown, std::span<const std::byte> arguments);
  Variant next_for(const Variant& shown) const;
  size_t add(Variant variant, bool earned);
  const Variant& variant(size_t index) const { return variants_[index]; }
  bool has(const Variant& variant) const;

  /// How many launches the time of the one just chosen stands for; 0 if it need not be timed.
  uint32_t sample_weight() const;
  void credit(uint64_t run_ns) { heat_ns_ += run_ns; }
  /// If the kernel is hot: `shown` and the integers that never changed. It then cools down.
  std::optional<Variant> earn(const Variant& shown);

private:
  struct Integer {
    uint32_t index;
    uint64_t value;
  };

  uint64_t value_of(uint32_t index, std::span<const std::byte> arguments) const;
  bool applies(const Variant& variant, const Variant& shown,
               std::span<const std::byte> arguments) const;

  const KernelInfo& kernel_;
  uint64_t compile_ns_;
  bool uses_integers_;
  std::vector<Variant> variants_;
  size_t waited_ = 0;
  size_t earnings_ = 0;
  uint64_t launches_ = 0;
  uint64_t heat_ns_ = 0;
  bool could_gain_ = false;
  std::vector<Integer> steady_; ///< Integer arguments that have never changed
};

} // namespace weft

#include "runtime/code/variant_policy.hpp"

#include "artifact/evaluation.hpp"

#include <algorithm>

namespace weft {
namespace {

constexpr uint64_t hot_ratio = 10;       ///< Of run time to compile time
constexpr uint64_t proof_launches = 3;   ///< A value seen fewer times is not steady
constexpr uint64_t sample_interval = 16; ///< Timing every launch would slow short ones

size_t count_facts(const Variant& variant) {
  return (variant.local_size[0] != 0) + variant.facts.count() + variant.known_arguments.size();
}

bool knows(const Variant& variant, const KnownArgument& known) {
  return std::ranges::find(variant.known_arguments, known) != variant.known_arguments.end();
}

void keep_common_facts(Variant& variant, const Variant& other) {
  if (variant.local_size != other.local_size)
    variant.local_size = {};
  variant.facts = variant.facts.common(other.facts);
  std::erase_if(variant.known_arguments, [&](const auto& known) { return !knows(other, known); });
}

bool is_integer(const ArgumentInfo& argument) {
  return argument.kind == ArgumentInfo::Kind::value && argument.is_integer && argument.size <= 8;
}

} // namespace

VariantPolicy::VariantPolicy(const KernelInfo& kernel, uint64_t compile_ns, bool uses_integers)
    : kernel_(kernel), compile_ns_(compile_ns), uses_integers_(uses_integers) {}

uint64_t VariantPolicy::value_of(uint32_t index, std::span<const std::byte> arguments) const {
  return integer_at(kernel_.arguments[index], arguments);
}

bool VariantPolicy::applies(const Variant& variant, const Variant& shown,
                            std::span<const std::byte> arguments) const {
  const auto holds = [&](const KnownArgument& known) {
    return is_integer(kernel_.arguments[known.index])
               ? value_of(known.index, arguments) == known.value
               : knows(shown, known);
  };
  return (variant.local_size[0] == 0 || variant.local_size == shown.local_size) &&
         shown.facts.implies(variant.facts) && std::ranges::all_of(variant.known_arguments, holds);
}

std::optional<size_t> VariantPolicy::choose(const Variant& shown,
                                            std::span<const std::byte> arguments) {
  if (launches_++ == 0 && uses_integers_)
    for (uint32_t index = 0; index < kernel_.arguments.size(); ++index)
      if (is_integer(kernel_.arguments[index]))
        steady_.push_back({index, value_of(index, arguments)});
  std::erase_if(steady_,
                [&](Integer seen) { return value_of(seen.index, arguments) != seen.value; });
  return find(shown, arguments);
}

std::optional<size_t> VariantPolicy::find(const Variant& shown,
                                          std::span<const std::byte> arguments) {
  std::optional<size_t> best;
  size_t most = 0;
  for (size_t index = 0; index < variants_.size(); ++index) {
    const size_t count = count_facts(variants_[index]);
    if ((!best || count > most) && applies(variants_[index], shown, arguments)) {
      best = index;
      most = count;
    }
  }
  could_gain_ = earnings_ < earned_limit && most < count_facts(shown) + steady_.size();
  if (most < count_facts(shown) && waited_ < exact_limit)
    return std::nullopt;
  return best;
}

Variant VariantPolicy::next_for(const Variant& shown) const {
  if (waited_ > exact_limit) {
    // Nearly every launch is small, and much speed depends on knowing it.
    const FactSet small = usual_facts(Share::nearly_all);
    return {.facts = shown.facts.implies(small) ? small : FactSet()};
  }
  Variant variant = shown;
  if (waited_ == exact_limit)
    for (const Variant& other : variants_)
      keep_common_facts(variant, other);
  return variant;
}

size_t VariantPolicy::add(Variant variant, bool earned) {
  waited_ += !earned;
  variants_.push_back(std::move(variant));
  return variants_.size() - 1;
}

bool VariantPolicy::has(const Variant& variant) const {
  return std::ranges::find(variants_, variant) != variants_.end();
}

uint32_t VariantPolicy::sample_weight() const {
  if (!could_gain_)
    return 0;
  if (launches_ <= sample_interval)
    return 1;
  return launches_ % sample_interval == 0 ? sample_interval : 0;
}

std::optional<Variant> VariantPolicy::earn(const Variant& shown) {
  if (!could_gain_ || launches_ < proof_launches || heat_ns_ < hot_ratio * compile_ns_)
    return std::nullopt;
  heat_ns_ = 0;
  ++earnings_;
  Variant variant = shown;
  for (const Integer integer : steady_)
    variant.known_arguments.push_back({integer.index, integer.value});
  std::ranges::sort(variant.known_arguments, {}, &KnownArgument::index);
  return variant;
}

} // namespace weft

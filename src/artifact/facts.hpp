// What a launch can show, beyond its sizes and values, for machine code to rely on. A new fact
// needs a name here and a row in facts.cpp; the runtime, the devices and `weft build` follow from
// those.
#pragma once

#include "artifact/launch.hpp"

#include <bit>
#include <initializer_list>
#include <span>
#include <string_view>

namespace weft {

enum class Fact : uint8_t {
  zero_offset,
  small_ids,
  small_buffers,
  distinct_buffers,
  tall_range,
  few_items
};

/// Leaves room below 2^31 for the lanes that run past the end of a range.
constexpr uint64_t small_id_limit = (1ULL << 31) - (1ULL << 16);

class FactSet {
public:
  constexpr FactSet() = default;
  constexpr FactSet(std::initializer_list<Fact> facts) {
    for (const Fact fact : facts)
      add(fact);
  }

  constexpr void add(Fact fact) { bits_ |= bit(fact); }
  constexpr bool has(Fact fact) const { return (bits_ & bit(fact)) != 0; }
  constexpr unsigned count() const { return std::popcount(bits_); }
  /// Whether code that relies on `other` may run where these hold.
  constexpr bool implies(FactSet other) const { return common(other) == other; }
  constexpr FactSet common(FactSet other) const {
    other.bits_ &= bits_;
    return other;
  }

  bool operator==(const FactSet&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bits_);
  }

private:
  static constexpr uint32_t bit(Fact fact) { return 1U << static_cast<unsigned>(fact); }

  uint32_t bits_ = 0;
};

/// The addresses of the buffer, image or SVM allocation that an argument points into.
struct ArgumentMemory {
  uint32_t index = 0;
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
  bool written = false;
  bool is_svm = false;
};

struct LaunchView {
  const Range& range;
  std::span<const ArgumentMemory> memories;
  uint32_t host_threads = 0; ///< That run it, if it is for a CPU
};

/// How many of the launches that programs make have a fact.
enum class Share : uint8_t { some, most, nearly_all };

struct FactRow {
  Fact fact;
  std::string_view name;
  std::string_view promise;
  bool (*holds)(const LaunchView& launch);
  Share share;
};

std::span<const FactRow> fact_table();

FactSet observe_facts(const LaunchView& launch);
/// The facts that at least this share of launches have.
FactSet usual_facts(Share share);

} // namespace weft

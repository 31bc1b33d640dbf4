#pragma once

#include "runtime/memory/interval_set.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

namespace weft {

/// Values that each have `Interval addresses`, found by any of those addresses. Thread-safe.
template <class Value>
class AddressMap {
public:
  void add(Value value) {
    const std::lock_guard lock(mutex_);
    const uint64_t begin = value.addresses.begin;
    values_.emplace(begin, std::move(value));
  }

  /// The value that starts there, if `wanted` agrees.
  template <class Predicate>
  std::optional<Value> take(uint64_t begin, Predicate wanted) {
    const std::lock_guard lock(mutex_);
    const auto found = values_.find(begin);
    if (found == values_.end() || !wanted(found->second))
      return std::nullopt;
    return std::move(values_.extract(found).mapped());
  }

  std::optional<Value> find(uint64_t address) const {
    const std::lock_guard lock(mutex_);
    const auto below = values_.lower_bound(address);
    if (below == values_.end() || address >= below->second.addresses.end)
      return std::nullopt;
    return below->second;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    const std::lock_guard lock(mutex_);
    for (const auto& [begin, value] : values_)
      visit(value);
  }

private:
  mutable std::mutex mutex_;
  std::map<uint64_t, Value, std::greater<>> values_;
};

} // namespace weft

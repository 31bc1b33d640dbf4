#pragma once

#include "artifact/finding.hpp"

#include <functional>
#include <map>
#include <tuple>

namespace weft::check {

/// One thread's faults in one launch. The first of each sort is reported at once, in case the
/// kernel never ends; the rest are counted.
class Faults {
public:
  struct Key {
    Finding::Kind kind;
    uint32_t site;
    const void* region = nullptr;
    uint32_t other_line = 0;

    auto operator<=>(const Key&) const = default;
  };

  /// Returns whether a debugger should stop, which it does once for each distinct fault.
  template <class Describe>
  bool add(const Key& key, const Describe& describe) noexcept {
    if (!is_wanted(key.kind))
      return false;
    const auto known = counted_.find(key);
    if (known == counted_.end())
      return add_first(key, std::cref(describe));
    ++known->second.count;
    return false;
  }

  bool is_empty() const { return counted_.empty(); }
  void flush() noexcept;

private:
  static bool is_wanted(Finding::Kind kind);
  bool add_first(const Key& key, const std::function<Finding()>& describe) noexcept;

  std::map<Key, Finding> counted_;
};

} // namespace weft::check

#pragma once

#include <map>
#include <string>

namespace weft::random {

/// The functions and types that stand before a kernel, each of them once.
class Definitions {
public:
  /// Returns the name that stands for each `@` in the definition.
  std::string add(const std::string& stem, const std::string& definition) {
    const auto [entry, is_new] = names_.emplace(definition, stem + std::to_string(names_.size()));
    if (is_new)
      for (const char letter : definition)
        text_ += letter == '@' ? entry->second : std::string(1, letter);
    return entry->second;
  }

  const std::string& text() const { return text_; }

private:
  std::map<std::string, std::string> names_;
  std::string text_;
};

} // namespace weft::random

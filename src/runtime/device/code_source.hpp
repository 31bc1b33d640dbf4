#pragma once

#include "artifact/code.hpp"

#include <functional>
#include <memory>

namespace weft {

/// How a device gets more code for a variant that it has loaded. It is thread-safe, and may outlive
/// the program.
class CodeSource {
public:
  virtual ~CodeSource() = default;

  /// These wait for the cache or the compiler, and throw Error.
  virtual KernelCode compile(const FormRequest& form) const = 0;
  virtual KernelCode compile(const ScreenRequest& screen) const = 0;
  /// Runs `work` beside the application, unless the result is dropped first. Null if it cannot.
  virtual std::shared_ptr<void> in_background(std::function<void()> work) const = 0;

  /// Notes on the variant, which the cache keeps for later processes.
  virtual std::optional<Bytes> recall(std::string_view topic) const = 0;
  virtual void remember(std::string_view topic, std::string_view note) const = 0;
};

} // namespace weft
